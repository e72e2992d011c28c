(namespace_definition name: (_) !body) @package
((namespace_definition name: (_) body: (_)) @definition.module (#set! unqualified))
(namespace_use_declaration (namespace_name) @source) @import_prefix
(namespace_use_clause . [(name) (qualified_name)] @source alias: (_)? @alias) @import
([(require_expression (_) @source) (require_once_expression (_) @source) (include_expression (_) @source) (include_once_expression (_) @source)] @import
  (#set! prefix "file:") (#set! binds "nothing"))

[(class_declaration) (trait_declaration)] @definition.class
(interface_declaration) @definition.interface
(enum_declaration) @definition.enum
(function_definition) @definition.function
(method_declaration) @definition.method
(const_element . (name) @name (_) @value) @definition.constant
((function_call_expression function: (name) @_define arguments: (arguments . (argument (_ . (string_content) @name .)))) @definition.constant
  (#eq? @_define "define") (#set! global))
(const_declaration) @wrapper
(enum_case) @variant
(anonymous_class) @object.class
(base_clause (_) @extends)
(class_interface_clause (_) @implements)
(use_declaration [(name) (qualified_name)] @implements)

(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name)) @field)
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name) @field)
((assignment_expression left: (member_access_expression object: (variable_name) @_this name: (name) @name)) @field (#eq? @_this "$this"))

(anonymous_function) @function
(arrow_function body: (_) @value) @function
([(simple_parameter default_value: (_)) (property_promotion_parameter default_value: (_))] @parameter (#set! optional))
[(simple_parameter) (property_promotion_parameter)] @parameter
((variadic_parameter) @parameter (#set! variadic) (#set! container "array"))
((assignment_expression left: [(variable_name) (list_literal)]) @local (#set! private))
((foreach_statement . (_) @value . (variable_name) @local) (#set! element) (#set! private))
((foreach_statement . (_) @value . (pair (variable_name) @local .)) (#set! element) (#set! private))
((foreach_statement (pair . (variable_name) @local)) (#set! private))
((catch_clause type: (_) @type name: (_) @local) (#set! private))
[(if_statement) (else_if_clause) (conditional_expression)] @branch
(binary_expression operator: ["&&" "and"]) @branch.and
(binary_expression operator: ["||" "or"]) @branch.or
(unary_op_expression operator: "!") @branch.not
(binary_expression left: (_) @name "instanceof" right: [(name) (qualified_name)] @type) @test
[(return_statement) (continue_statement) (break_statement) (expression_statement (throw_expression))] @exit
(list_literal) @pattern.rest
(return_statement (_) @value) @return

(attribute_list) @decorator
(comment) @comment
