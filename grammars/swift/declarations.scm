(import_declaration) @ignore

(class_declaration "extension" name: (_) @owner) @extension
(class_declaration "enum" name: (_) @name) @definition.enum
(class_declaration name: (type_identifier) @name) @definition.class
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration (type_identifier) @name "=" . (_) @type) @definition.type
(associatedtype_declaration (type_identifier) @name) @definition.type
(enum_entry (simple_identifier) @name @variant)
(inheritance_specifier inherits_from: (_) @extends)
(type_parameter . (type_identifier) @name (user_type)? @type) @type_parameter

[(function_declaration name: (simple_identifier) @name) (protocol_function_declaration name: (simple_identifier) @name)] @definition.function
((function_declaration name: _ @name) @definition.function (#match? @name "^[-+*/%=<>!&|^~?.]+$"))
[(function_declaration "->" . (_) @type) (protocol_function_declaration "->" . (_) @type)] @definition
(init_declaration "init" @name) @definition.constructor
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name (computed_property) @body) @definition.method
((property_declaration (computed_property) @body) @definition.function (#set! getter))
((property_declaration (modifiers (property_modifier "static")) (value_binding_pattern "let")) @definition.constant)
(property_declaration name: (pattern bound_identifier: (_) @name) (type_annotation (_) @type .)?) @definition.variable
(property_declaration name: (pattern (pattern)) @name) @definition.variable
((protocol_property_declaration name: (pattern bound_identifier: (_) @name) (type_annotation (_) @type .) (protocol_property_requirements) @body) @definition.method (#set! getter))
((source_file (_ (modifiers (visibility_modifier ["private" "fileprivate"]))) @definition) (#set! private))

(lambda_literal) @function
(function_type "->" . (_) @type) @function
((function_type (tuple_type (tuple_type_item (_) @type .) @parameter)) (#set! positional))
(parameter (simple_identifier) @name . ":") @parameter
(parameter [(user_type) (optional_type) (array_type) (dictionary_type) (function_type) (tuple_type) (existential_type) (opaque_type) (metatype) (protocol_composition_type)] @type) @parameter
(parameter external_name: (_) @ignore)
((parameter . (simple_identifier) @key) @parameter (#set! keyed))
((parameter "...") @parameter (#set! variadic) (#set! container "Array"))
(((parameter) @parameter . "=") (#set! optional))
(lambda_parameter . (simple_identifier) @name (user_type)? @type) @parameter
((lambda_literal . "{" @parameter . (statements)) (#set! name "$0"))
((for_statement item: (_) @local collection: (_) @value) (#set! element))
[(guard_statement bound_identifier: (_) @local . "=" . (_) @value) (if_statement bound_identifier: (_) @local . "=" . (_) @value)
  (while_statement bound_identifier: (_) @local . "=" . (_) @value)]
(switch_pattern (pattern) @local (#match? @local "\\b(let|var) "))
(pattern bound_identifier: (_) @inner) @pattern.each
(pattern (pattern) @inner) @pattern.rest
(pattern . (simple_identifier) @inner .) @pattern.each

[(if_statement) (for_statement) (while_statement) (do_statement) (catch_block) (switch_entry) (willset_didset_block)] @scope
(modifiers (attribute) @decorator)
[(comment) (multiline_comment)] @comment
