(package_clause name: (_) @name !body) @package
((package_clause body: (_)) @definition.module (#set! unlisted))
(package_object) @definition.module
(import_declaration (identifier) @source) @import_prefix
((import_declaration (identifier) .) @import (#set! source ""))
((namespace_wildcard) @import (#set! wildcard) (#set! source ""))
(namespace_selectors (identifier) @import)
[(arrow_renamed_identifier name: (_) @source alias: (identifier) @alias) (as_renamed_identifier name: (_) @source alias: (identifier) @alias)] @import

(class_definition) @definition.class
((object_definition) @definition.class (#set! singleton))
(self_type . (identifier) @name @value) @field
(trait_definition) @definition.interface
(enum_definition) @definition.enum
[(simple_enum_case) (full_enum_case)] @variant
(type_definition) @definition.type
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @extends)
(extends_clause (compound_type (_) @extends))
(instance_expression . (_) @inner (template_body) @object @extends)
(extension_definition parameters: (parameters . (parameter type: (_) @owner))) @extension
(extension_definition parameters: (parameters . (parameter) @field))

((function_definition body: (_) @value) @definition.function)
(function_declaration) @definition.function
([(function_definition name: (_) @_name) (function_declaration name: (_) @_name)] @definition
  (#match? @definition "^[^(={]*\\bdef [^\\s(\\[:]+\\s*(\\[[^=]*?\\])?\\s*(:|=|$|\\((implicit|using) )") (#set! getter))
(given_definition name: (_) return_type: (_) @type) @definition.constant
((given_definition !name return_type: [(type_identifier) @name (generic_type) @name]) @definition.function (#set! suffix " given"))
(given_definition return_type: (_) @inner body: (with_template_body) @object @extends)
(template_body (val_definition pattern: (identifier)) @definition.constant)
[(val_definition) (var_definition) (val_declaration) (var_declaration)] @definition.variable
((class_definition name: (_) . (type_parameters)? . (class_parameters) @definition.constructor) (#set! name "this") (#set! unlisted))
(class_parameter name: (_) @key) @parameter @field

(type_parameters (identifier) @name @type_parameter)
[(covariant_type_parameter) (contravariant_type_parameter)] @type_parameter
(type_parameters (identifier) @type_parameter . (upper_bound type: (_) @type))
; Only the first list takes a call's arguments.
((_ (parameters) (parameters (parameter) @parameter)) (#set! unlisted))
((parameters ["implicit" "using"] (parameter) @parameter) (#set! unlisted))
((parameter type: (repeated_parameter_type)) @parameter (#set! variadic) (#set! container "Seq"))
[(parameter name: (_) @key) (binding)] @parameter
(lambda_expression (_) @value .) @function
(lambda_expression parameters: (identifier) @parameter)
((enumerator . (_) @local "<-" (_) @value) (#set! element))
(enumerator . (_) @local "=" (_) @value)
((case_clause pattern: (_) @local) (#not-match? @local "^[A-Z`][\\w.`]*$"))
(typed_pattern pattern: (_) @inner) @pattern.each
(tuple_pattern) @pattern.tuple
[(case_class_pattern) (capture_pattern) (infix_pattern left: (_) @inner right: (_) @inner)] @pattern.rest

[(block) (indented_block) (case_clause) (for_expression)] @scope
(annotation) @decorator
[(comment) (block_comment)] @comment
