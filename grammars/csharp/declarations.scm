([(namespace_declaration) (file_scoped_namespace_declaration)] @definition.module (#set! unlisted))
(using_directive (name_equals (_) @alias) (_) @source .) @import
((using_directive . [(identifier) (qualified_name)] @source) @import (#set! wildcard))

[(class_declaration) (struct_declaration) (record_declaration) (record_struct_declaration)] @definition.class
(interface_declaration) @definition.interface
(enum_declaration) @definition.enum
(delegate_declaration) @definition.type
(delegate_declaration parameters: (_) @scope)
((method_declaration (explicit_interface_specifier)) @definition (#set! suffix " of an interface"))
(method_declaration) @definition.method
(local_function_statement) @definition.function
((constructor_declaration (modifier) @_modifier) @definition (#eq? @_modifier "static") (#set! suffix " once"))
(constructor_declaration) @definition.constructor
((destructor_declaration) @definition.method (#set! name "Finalize"))
(operator_declaration operator: _ @name) @definition.method
((conversion_operator_declaration) @definition.method (#set! name "operator"))
((indexer_declaration [(accessor_list) (arrow_expression_clause)] @body) @definition.method (#set! name "this[]"))
((property_declaration [(accessor_list) (arrow_expression_clause)] @body) @definition.method (#set! getter))
((event_declaration (accessor_list) @body) @definition.method (#set! getter))
((field_declaration (modifier) @_modifier (variable_declaration (variable_declarator) @definition.constant)) (#eq? @_modifier "const"))
(variable_declaration type: (_) @type (variable_declarator . (_) @name (equals_value_clause (_) @value)?) @definition.variable)
[(field_declaration) (variable_declaration)] @wrapper
[(record_declaration (parameter_list (parameter) @field)) (record_struct_declaration (parameter_list (parameter) @field))]
([(record_declaration (parameter_list) @definition.constructor) (record_struct_declaration (parameter_list) @definition.constructor)]
  (#set! name ".ctor") (#set! unlisted))
(enum_member_declaration) @variant

(base_list [(identifier) (qualified_name) (generic_name)] @extends)
(primary_constructor_base_type . (_) @extends)
(type_parameter) @type_parameter
((type_parameter_constraints_clause target: (_) @name (type_parameter_constraint (type_constraint type: (_) @type))) @type_parameter (#set! constraint))

(lambda_expression body: (_) @value) @function
(anonymous_method_expression) @function
(lambda_expression (identifier) @parameter . "=>")
((parameter (equals_value_clause)) @parameter (#set! optional))
((parameter (parameter_modifier) @_modifier) @parameter (#eq? @_modifier "this") (#set! extended))
(parameter name: (_) @key) @parameter
((parameter_list [(array_type type: (_) @type) (nullable_type (array_type type: (_) @type))] . name: (_) @key @parameter) (#set! variadic) (#set! container "array"))
((for_each_statement type: (_) @type left: (_) @local right: (_) @value) (#set! element))
[(declaration_expression) (declaration_pattern) (catch_declaration name: (_))] @local
(tuple_pattern) @pattern.tuple

[(block) (for_statement) (for_each_statement) (catch_clause) (using_statement) (switch_section) (switch_expression_arm)] @scope
(attribute_list) @decorator
(comment) @comment
