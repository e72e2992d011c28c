((namespace_definition name: (_)) @definition.module (#not-match? @definition.module "^inline") (#set! unlisted))
((namespace_definition !name body: (_ (_) @definition)) (#set! private))
((using_declaration "namespace" (_) @source) @import (#set! wildcard) (#set! silent) (#set! prefix "using "))
((declaration_list (using_declaration (qualified_identifier) @source) @import) (#set! silent) (#set! prefix "using "))
((translation_unit (using_declaration (qualified_identifier) @source) @import) (#set! silent) (#set! prefix "using "))
((compound_statement (using_declaration (qualified_identifier) @source) @import) (#set! silent) (#set! prefix "using "))
((namespace_alias_definition name: (_) @alias (_) @source .) @import (#set! silent) (#set! prefix "using "))

((class_specifier name: (_) body: (_)) @definition.class (#set! declarator))
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @extends)
[(alias_declaration) (concept_definition)] @definition.type
(template_declaration) @wrapper
(template_declaration
  parameters: (_ [(type_parameter_declaration (_) @name) (optional_type_parameter_declaration name: (_) @name) (variadic_type_parameter_declaration (_) @name)] @type_parameter)
  [(function_definition) (class_specifier body: (_)) (struct_specifier body: (_)) (alias_declaration)] @within)

; `TEST(Suite, Name) { … }` defines a function that no call can name. With a fixture, it is a method of that class.
((function_definition !type declarator: (function_declarator declarator: (identifier) @_macro parameters: (_ . (_ (type_identifier) @owner) . (_)))) @definition
  (#match? @_macro "^(TEST_[FP]|TYPED_TEST(_P)?|BENCHMARK(_DEFINE)?_F|IN_PROC_BROWSER_TEST_[FP])$"))
((function_definition !type declarator: (function_declarator declarator: (identifier) @_macro parameters: (_ . (_ (type_identifier) @name) . (_ (type_identifier) @owner)))) @definition.function
  (#eq? @_macro "BOOST_FIXTURE_TEST_CASE"))
((function_definition !type declarator: (function_declarator declarator: (identifier) @_macro parameters: (_ (parameter_declaration . (type_identifier) @name .) .))) @definition.function
  (#match? @_macro "^[A-Z][A-Z0-9_]{2,}$") (#not-eq? @_macro "BOOST_FIXTURE_TEST_CASE") (#set! suffix "()"))
((function_definition declarator: (operator_cast)) @definition.function (#set! name "operator"))
((function_definition !type declarator: (function_declarator declarator: (_) @_name)) @definition.constructor
  (#not-match? @_name "~|\\boperator\\b|^[A-Z][A-Z0-9]*_[A-Z0-9_]*$") (#set! declarator))
((function_definition !type declarator: [(function_declarator declarator: [(destructor_name) (qualified_identifier)]) (qualified_identifier)]) @definition.function (#set! declarator))
((function_definition declarator: (reference_declarator)) @definition.function (#set! declarator))
(function_definition declarator: (function_declarator (trailing_return_type (_) @type))) @definition
((function_definition (delete_method_clause)) @definition (#set! unlisted))
((function_definition (default_method_clause)) @definition (#set! unlisted))

; A friend is a function of the namespace, although it is written in a class.
([(friend_declaration (function_definition) @definition) (friend_declaration (declaration declarator: (_) @definition))] (#set! global))

; In a function, `Lock lock(mutex);` is a variable although it reads like a prototype.
(compound_statement (declaration type: [(type_identifier) (qualified_identifier) (template_type)] declarator: (function_declarator) @definition.variable))
((field_declaration type: (_) @type declarator: [(function_declarator) (_ (function_declarator))] @name default_value: (_)) @definition.method (#set! declarator))
((field_declaration declarator: [(function_declarator) (_ (function_declarator))] @definition default_value: (_)) (#set! name ""))
((field_declaration declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)])
    (pointer_declarator declarator: (function_declarator))
    (reference_declarator (function_declarator))
  ] @definition.function)
  (#set! prototype) (#set! unlisted))
((declaration type: (_) declarator: [(function_declarator declarator: [(operator_name) (qualified_identifier) (template_function)]) (reference_declarator (function_declarator))] @definition.function)
  (#set! prototype) (#set! unlisted))
((declaration !type declarator: (function_declarator) @definition.constructor) (#set! declarator) (#set! prototype) (#set! unlisted))
((field_declaration (type_qualifier) @_qualifier type: (_) declarator: (field_identifier) @definition.constant default_value: (_)) (#eq? @_qualifier "constexpr"))

(lambda_expression) @function
(lambda_expression declarator: (_ (trailing_return_type (_) @type))) @function
(return_statement (_) @value) @return
(structured_binding_declarator) @pattern.tuple
[(reference_declarator (structured_binding_declarator) @inner)
  (init_declarator declarator: [(structured_binding_declarator) (reference_declarator (structured_binding_declarator))] @inner)] @pattern.each
(condition_clause value: (declaration declarator: (_) @definition value: (_) @value))
((optional_parameter_declaration) @parameter (#set! declarator))
((parameter_list (variadic_parameter_declaration) @parameter) (#set! declarator) (#set! variadic))
((parameter_list "..." @parameter) (#set! variadic) (#set! positional))
((for_range_loop type: (_) @type declarator: (_) @local right: (_) @value) (#set! declarator) (#set! element))
[(for_range_loop) (catch_clause) (if_statement) (template_parameter_list)] @scope
