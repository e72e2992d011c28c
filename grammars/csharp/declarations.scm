((namespace_declaration) @definition.module (#set! unlisted))
(file_scoped_namespace_declaration) @package
((using_directive "global") @import (#set! exported))
(using_directive name: (_) @alias (_) @source .) @import
((using_directive !name (_) @source .) @import (#set! wildcard))

[(class_declaration) (struct_declaration) (record_declaration)] @definition.class
(interface_declaration) @definition.interface
(enum_declaration) @definition.enum
(delegate_declaration parameters: (_) @type) @definition.type
(delegate_declaration type: (_) @type parameters: (_) @function)
((method_declaration (explicit_interface_specifier)) @definition (#set! suffix " of an interface"))
(method_declaration) @definition.method
((class_declaration (declaration_list (method_declaration . returns: (_)) @definition)) (#set! private))
((method_declaration . (modifier) @_modifier . (modifier)? @_next) @definition (#eq? @_modifier "private") (#not-eq? @_next "protected") (#set! private))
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
(variable_declaration type: (_) @type (variable_declarator . (_) @name) @definition.variable)
(variable_declarator "=" (_) @value) @definition
[(field_declaration) (variable_declaration)] @wrapper

; The parameters of a primary constructor are in scope in the whole type, but only a record's are members of it.
(record_declaration (parameter_list (parameter) @field))
([(class_declaration (parameter_list (parameter) @field)) (struct_declaration (parameter_list (parameter) @field))] (#set! unlisted))
([(record_declaration (parameter_list) @definition.constructor) (class_declaration (parameter_list) @definition.constructor)
  (struct_declaration (parameter_list) @definition.constructor)]
  (#set! name ".ctor") (#set! unlisted))
(enum_member_declaration) @variant

(base_list [(identifier) (qualified_name) (generic_name)] @extends)
(primary_constructor_base_type . (_) @extends)
(type_parameter) @type_parameter
((type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint type: (_) @type)) @type_parameter (#set! constraint))

(lambda_expression body: (_) @value) @function
(anonymous_method_expression) @function
(return_statement (_) @value) @return
(implicit_parameter) @parameter
((parameter "=") @parameter (#set! optional))
((parameter (modifier) @_modifier) @parameter (#eq? @_modifier "this") (#set! extended))
(parameter name: (_) @key) @parameter
((parameter_list [(array_type type: (_) @type) (nullable_type (array_type type: (_) @type)) (generic_name (type_argument_list (_) @type))] . name: (_) @key @parameter)
  (#set! variadic) (#set! container "array"))
((foreach_statement type: (_) @type left: (_) @local right: (_) @value) (#set! element))
((from_clause name: (_) @local (_) @value .) (#set! element))
(let_clause . (identifier) @local (_) @value .)
((argument (declaration_expression) @local) (#set! contextual))
[(declaration_expression) (declaration_pattern) (recursive_pattern name: (_)) (catch_declaration name: (_))] @local
(tuple_pattern) @pattern.tuple

[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_section) (switch_expression_arm) (query_expression)] @scope
(attribute_list) @decorator
(comment) @comment
