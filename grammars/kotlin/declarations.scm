(package_header (identifier) @name) @package
((import_header (identifier) @source (wildcard_import)) @import (#set! wildcard))
(import_header (identifier) @source (import_alias (_) @alias)?) @import

(class_declaration "interface") @definition.interface
(class_declaration (enum_class_body) @body) @definition.enum
(class_declaration (type_identifier) @name (class_body)? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.class
(type_alias (type_identifier) @name "=" (_) @type) @definition.type
(enum_entry . (simple_identifier) @name) @variant
(object_literal (class_body) @body) @object
(delegation_specifier [(user_type) @extends (constructor_invocation (user_type) @extends) (explicit_delegation . (user_type) @extends)])
(type_parameter (type_identifier) @name (user_type)? @type) @type_parameter

(function_declaration (simple_identifier) @name (function_body)? @body) @definition.function
(function_declaration [(user_type) (nullable_type)] @owner . (simple_identifier)) @definition
(function_declaration (function_value_parameters) . [(user_type) (nullable_type) (function_type)] @type) @definition
(function_body "=" (_) @value) @return
((primary_constructor) @definition.constructor (#set! name "constructor") (#set! unlisted))
(secondary_constructor "constructor" @name "{"? @body) @definition.constructor
(class_parameter (simple_identifier) @name @key . (_) @type) @parameter @field
((class_parameter "=") @parameter (#set! optional))

; A getter on its own line is parsed as a sibling of its property.
((property_declaration (getter (function_body) @body)) @definition.function (#set! getter))
(((property_declaration) @definition.function . (getter (function_body) @body)) (#set! getter))
(property_declaration [(user_type) (nullable_type)] @owner . (variable_declaration)) @definition
((property_declaration (modifiers (property_modifier))) @definition.constant)
(object_declaration (class_body (property_declaration (binding_pattern_kind "val") "=") @definition.constant))
(property_declaration (variable_declaration (simple_identifier) @name (_)? @type)) @definition.variable
(property_declaration (multi_variable_declaration) @name) @definition.variable
(property_declaration "=" (_) @value) @definition
; These delegates hold the type that they are given, or what their lambda returns.
((property_declaration (variable_declaration (simple_identifier) .)
  (property_delegate (call_expression . (_) @_delegate (call_suffix (type_arguments . (_) @type .))))) @definition
  (#match? @_delegate "\\b(lazy|notNull|observable|vetoable|inject|instance|navArgs|\\w*[vV]iewModels?)$"))
((property_declaration (property_delegate (call_expression . [(simple_identifier) @_delegate (call_expression . (simple_identifier) @_delegate)]
  (call_suffix (annotated_lambda (lambda_literal (statements (_) @value .))))))) @definition
  (#eq? @_delegate "lazy"))
((source_file (_ (modifiers (visibility_modifier "private"))) @definition) (#set! private))

((lambda_literal) @function (#set! takesReceiver))
(lambda_literal (statements (_) @value .)) @function
(anonymous_function) @function
(function_type (type_identifier) @owner) @function
(function_type (function_type_parameters) (_) @type .) @function
((function_type_parameters [(user_type) (nullable_type)] @type @parameter) (#set! positional))
(parameter (simple_identifier) @name @key . (_) @type) @parameter
((function_value_parameters (parameter) @parameter . "=") (#set! optional))
((function_value_parameters (parameter_modifiers (parameter_modifier "vararg")) . (parameter) @parameter) (#set! variadic) (#set! container "Array"))
(parameter_with_optional_type (simple_identifier) @name) @parameter
(lambda_parameters (variable_declaration (simple_identifier) @name (_)? @type) @parameter)
(lambda_parameters (multi_variable_declaration) @parameter)
((lambda_literal . "{" @parameter . (statements)) (#set! name "it"))
((for_statement [(variable_declaration) (multi_variable_declaration)] @local . (_) @value) (#set! element))
(catch_block (simple_identifier) @local . (user_type) @type)
(when_subject (variable_declaration) @local . (_) @value)
(variable_declaration . (simple_identifier) @inner) @pattern.each
(multi_variable_declaration) @pattern.tuple

(if_expression . (_) @condition . (control_structure_body) @then) @branch
(prefix_expression "!" (_) @condition) @branch.not
((call_expression . (simple_identifier) @_check (call_suffix (value_arguments . (_) @condition))) @branch.assert (#any-of? @_check "check" "require"))
(conjunction_expression . (_) @condition (_) @then .) @branch.and
(disjunction_expression . (_) @condition (_) @then .) @branch.or
(check_expression . (_) @name "is" (user_type) @type) @test
((check_expression . (_) @name "!is" (user_type) @type) @test (#set! negated))
(when_expression (when_subject . (simple_identifier) @name .)
  (when_entry . (when_condition (type_test "is" (user_type) @type)) . (control_structure_body) @within) @test)
[(jump_expression) @exit (statements (jump_expression) .) @exit]

[(control_structure_body) (for_statement) (catch_block) (try_expression) (when_expression) (anonymous_initializer) (setter)] @scope
(annotation) @decorator
[(line_comment) (multiline_comment)] @comment
