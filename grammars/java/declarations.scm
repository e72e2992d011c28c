(package_declaration [(identifier) (scoped_identifier)] @name) @package
((import_declaration [(identifier) (scoped_identifier)] @source (asterisk)) @import (#set! wildcard))
(import_declaration [(identifier) (scoped_identifier)] @source) @import

[(class_declaration) (record_declaration)] @definition.class
[(interface_declaration) (annotation_type_declaration)] @definition.interface
(enum_declaration) @definition.enum
[(method_declaration) (annotation_type_element_declaration)] @definition.method
((method_declaration (modifiers (marker_annotation name: (_) @_name))) @definition (#eq? @_name "Override") (#set! overrides))
[(constructor_declaration) (compact_constructor_declaration)] @definition.constructor
(field_declaration (modifiers "static" "final") type: (_) @type declarator: (_) @definition.constant)
(constant_declaration type: (_) @type declarator: (_) @definition.constant)
(field_declaration type: (_) @type declarator: (_) @definition.variable)
[(field_declaration) (constant_declaration)] @wrapper
(record_declaration parameters: (formal_parameters (formal_parameter) @field) (#set! getter))
(enum_constant) @variant
((enum_declaration name: (_) @inner body: (enum_body (enum_constant body: (_) @object @extends))) (#set! silent))
((enum_declaration name: (_) @extends) (#set! container "Enum") (#set! silent))
(object_creation_expression type: (_) @inner (class_body) @object @extends)

(superclass (_) @extends)
(extends_interfaces (type_list (_) @extends))
(super_interfaces (type_list (_) @implements))
(type_parameter (type_identifier) @name (type_bound)? @type) @type_parameter

(lambda_expression body: (_) @value) @function
(return_statement (_) @value) @return
(assignment_expression left: (_) @name right: (lambda_expression) @value) @assignment
((formal_parameter dimensions: (_)) @parameter (#set! container "array"))
((local_variable_declaration (variable_declarator dimensions: (_)) @local) (#set! container "array"))
((field_declaration (variable_declarator dimensions: (_)) @definition) (#set! container "array"))
(formal_parameter) @parameter
((spread_parameter (_) @type . (variable_declarator name: (_) @name)) @parameter (#set! variadic) (#set! container "array"))
(inferred_parameters (identifier) @parameter)
(lambda_expression parameters: (identifier) @parameter)
((local_variable_declaration type: (_) @type declarator: (_) @local) (#not-eq? @type "var"))
(local_variable_declaration declarator: (_) @local)
((enhanced_for_statement type: (_) @type name: (_) @local) (#not-eq? @type "var"))
((enhanced_for_statement name: (_) @local value: (_) @value) (#set! element))
((resource type: (_) @type name: (_) @local) (#not-eq? @type "var"))
(resource name: (_) @local value: (_) @value)
(catch_formal_parameter (catch_type) @type) @local
(instanceof_expression right: (_) @type name: (_)) @local
[(type_pattern . (_) @type (identifier) @name) (record_pattern_component . (_) @type (identifier) @name)] @local

[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block) (switch_rule)] @scope
[(marker_annotation) (annotation)] @decorator
[(line_comment) (block_comment)] @comment
