; What a library imports is not passed on, so the module rule looks through imports of these names itself.
(import_specification . (_) @source . (identifier) @alias) @import
((import_specification . (_) @source (combinator "show" (identifier) @name @import)) @_whole (#not-match? @_whole "['\"]\\s+(deferred\\s+)?as\\s"))
((import_specification . (_) @source) @import (#not-match? @import "['\"]\\s+(deferred|as|show)\\s") (#set! name "all of"))
((part_of_directive (uri) @source) @import (#set! name "part of"))
((library_export . (_) @source) @import (#set! wildcard) (#set! exported) (#set! hidden))
((part_directive (uri) @source) @import (#set! wildcard) (#set! exported))

(class_definition) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.class
(enum_declaration) @definition.enum
(enum_constant) @variant
(extension_declaration class: (type_identifier) @owner) @extension
(type_alias . (type_identifier) @name "=" . (_) @type) @definition.type
(superclass . (type_identifier) @extends . (type_arguments)? @arguments)
[(mixins (type_identifier) @implements) (interfaces (type_identifier) @implements)]
(mixin_declaration (type_identifier) @extends)
(type_parameter . (type_identifier) @name (type_bound . (type_identifier) @type)?) @type_parameter

; A body is the sibling of its signature, or of the node around that.
[(function_signature) (setter_signature)] @definition.function
((getter_signature) @definition.function (#set! getter))
((setter_signature) @definition (#set! accessor))
(operator_signature (binary_operator) @name) @definition.function
((operator_signature ["[]" "[]=" "~"] @name) @definition.function)
([(function_signature) (getter_signature) (setter_signature)] @definition . (function_body) @body)
((method_signature (_) @definition .) . (function_body) @body)
((method_signature (constructor_signature) @definition (initializers)) . (function_body) @body)
(declaration (constructor_signature) @definition [(initializers) (redirection)] @body)
(declaration (constant_constructor_signature) @definition [(initializers) (redirection)] @body)
[(function_signature [(type_identifier) (type_arguments)] @type . (nullable_type)? . name: (_))
  (getter_signature [(type_identifier) (type_arguments)] @type . (nullable_type)? . name: (_))] @definition
; The last word is the name, so `Shape.circle` is a member of `Shape` that gives one.
[(constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))] @definition.constructor
[(constructor_signature (identifier) @type . (identifier)) (constant_constructor_signature (identifier) @type . (identifier))
  (factory_constructor_signature (identifier) @type . (identifier)) (redirecting_factory_constructor_signature (identifier) @type . (identifier))] @definition
((program [(class_definition) (mixin_declaration) (enum_declaration) (type_alias) (function_signature) (getter_signature) (setter_signature)] @definition)
  (#set! exported))
((program [(initialized_identifier_list) (static_final_declaration_list)] @wrapper) (#set! exported))
[(method_signature) (declaration) (initialized_identifier_list) (static_final_declaration_list)] @wrapper

((const_builtin) . (type_identifier)? . (type_arguments)? . (static_final_declaration_list (static_final_declaration) @definition.constant))
[(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name) (initialized_variable_definition)] @definition.variable
[(initialized_identifier "=" (_) @value .) (static_final_declaration "=" (_) @value .) (initialized_variable_definition "=" (_) @value .)] @definition
((type_identifier) @type . (nullable_type)? . [(initialized_identifier_list (_) @definition) (static_final_declaration_list (_) @definition)])
((type_arguments) @type . (nullable_type)? . [(initialized_identifier_list (_) @definition) (static_final_declaration_list (_) @definition)])
(initialized_variable_definition [(type_identifier) (type_arguments)] @type . (nullable_type)? . name: (_)) @definition

(function_expression body: (function_expression_body (_) @value .)) @function
(function_type) @function
(function_type . [(type_identifier) (void_type)] @type) @function
((normal_parameter_type [(type_identifier) @type (typed_identifier . (type_identifier) @type)]) @parameter (#set! positional))
(return_statement (_) @value .) @return
((formal_parameter [(constructor_param) (super_formal_parameter)]) @parameter (#set! positional))
(formal_parameter (identifier) @name @key) @parameter
(formal_parameter (_ (identifier) @key .) .) @parameter
(formal_parameter (function_type) @type) @parameter
(formal_parameter [(type_identifier) (type_arguments)] @type . (nullable_type)? . name: (_)) @parameter
((optional_formal_parameters (formal_parameter) @parameter) (#set! optional))
((for_loop_parts name: (identifier) @local "in" (_) @value .) (#set! element))
(catch_parameters (identifier) @local)
(variable_pattern (type_identifier)? @type (identifier) @local)
(pattern_variable_declaration (_ (constant_pattern (identifier) @local)))
(assignable_expression (_) @write .)

[(block) (for_statement) (for_element) (switch_statement_case) (switch_expression_case)] @scope
(annotation) @decorator
[(comment) (documentation_comment)] @comment
