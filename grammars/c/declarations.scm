; These patterns also serve C++, after its own.
((preproc_include path: [(string_literal) (system_lib_string)] @source) @import (#set! wildcard))
((preproc_def value: (_)) @definition.constant (#set! global) (#set! private))
((preproc_function_def value: (_)? @body) @definition.function (#set! global) (#set! private))
(preproc_function_def value: (_) @embedded)
(preproc_params (identifier) @parameter)
((preproc_params "..." @parameter) (#set! variadic) (#set! positional))

; `TEST(name) { … }` defines a function that no call can name.
((function_definition type: (type_identifier) @_macro declarator: (parenthesized_declarator (identifier) @name)) @definition.function
  (#match? @_macro "^[A-Z][A-Z0-9_]+$") (#set! suffix "()"))
((function_definition type: (_) declarator: [(function_declarator) (pointer_declarator)]) @definition.function (#set! declarator))
((function_definition (storage_class_specifier) @_storage) @definition (#eq? @_storage "static") (#set! private))

; A prototype is not listed, so that searches and calls arrive at the definition.
((declaration type: (_) @type declarator: [
    (function_declarator declarator: (identifier))
    (pointer_declarator declarator: [(function_declarator declarator: (identifier)) (pointer_declarator declarator: (function_declarator))])
  ] @definition.function)
  (#set! prototype) (#set! unlisted))
((declaration (storage_class_specifier) @_storage declarator: (_) @definition) (#eq? @_storage "extern") (#set! prototype) (#set! unlisted))
((declaration (storage_class_specifier) @_storage declarator: (_) @definition) (#eq? @_storage "static") (#set! private))
((declaration (type_qualifier) @_qualifier declarator: (init_declarator) @definition.constant) (#match? @_qualifier "^const"))
((declaration type: (_) @type declarator: (_) @definition.variable) (#set! declarator))
((field_declaration type: (_) @type declarator: (_) @definition.variable) (#set! declarator))

; A type that is defined in a typedef goes by the typedef's name, and its tag is another name for it.
((type_definition type: [(struct_specifier body: (_) @body) (union_specifier body: (_) @body)] . declarator: (type_identifier) @name) @definition.class)
((type_definition type: (enum_specifier body: (_) @body) . declarator: (type_identifier) @name) @definition.enum)
((type_definition type: (_ name: (type_identifier) @name @definition.type body: (_)) . declarator: (type_identifier) @type)
  (#not-eq? @name @type) (#set! global) (#set! unlisted))
((type_definition type: (_ !body) @type declarator: (_) @name @definition.type)
  (#set! declarator))
((type_definition type: (_ name: (_) @_tag !body) declarator: (type_identifier) @definition) (#eq? @_tag @definition) (#set! unlisted) (#set! suffix " itself"))
((type_definition type: (_ name: (_) body: (_)) @definition . declarator: (type_identifier)) (#set! name ""))
([(struct_specifier name: (_) body: (_)) (union_specifier name: (_) body: (_))] @definition.class (#set! declarator))
((enum_specifier name: (_) body: (_)) @definition.enum (#set! declarator))
; The members of an enum are also in the scope around it, unless it is an `enum class`.
((enum_specifier name: (_) body: (_ (enumerator) @variant)) @_enum (#not-match? @_enum "^enum\\s+(class|struct)\\b") (#set! unscoped))
((type_definition type: (enum_specifier body: (_ (enumerator) @variant))) (#set! unscoped))
(enum_specifier name: (_) body: (_ (enumerator) @variant))
(enumerator name: (_) @ignore)
[(declaration) (field_declaration) (type_definition)] @wrapper

((parameter_list (parameter_declaration) @parameter) (#not-eq? @parameter "void") (#set! declarator))
(function_declarator declarator: (parenthesized_declarator (pointer_declarator)) parameters: (_) @scope)
(parameter_declaration declarator: (abstract_function_declarator) @scope)
(type_descriptor declarator: (abstract_function_declarator) @scope)

[(compound_statement) (for_statement)] @scope
(comment) @comment
