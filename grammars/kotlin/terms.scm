(value_argument (simple_identifier) @ignore . "=")
(user_type (type_identifier) @receiver . (type_identifier) @name @member.path)
(simple_identifier) @identifier
(interpolated_identifier) @identifier
(type_identifier) @identifier.type
(user_type (type_identifier) @type . (type_arguments) @arguments .) @generic
(user_type (type_identifier) @inner .) @same
(navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @name)) @member
(callable_reference (type_identifier) @receiver (simple_identifier) @name) @member.function

; `f(1) { … }` may be parsed as a call of a call.
(call_expression . (call_expression . (_) @callee (call_suffix (value_arguments) @arguments .)) (call_suffix . (annotated_lambda))) @call
((call_expression . (call_expression (call_suffix (value_arguments) .)) @call (call_suffix . (annotated_lambda))) (#set! silent))
(call_expression . (_) @callee (call_suffix (type_arguments)? @type_arguments (value_arguments)? @arguments)) @call
((call_expression (call_suffix (annotated_lambda (lambda_literal) @argument))) @call (#set! trailing))
(infix_expression . (_) @receiver . (simple_identifier) @name . (_) @argument) @call
([(additive_expression . (_) @receiver ["+" "-"] @name (_) @argument .) (multiplicative_expression . (_) @receiver ["*" "/" "%"] @name (_) @argument .)
  (range_expression . (_) @receiver ".." @name (_) @argument .) (check_expression . (_) @argument ["in" "!in"] @name (_) @receiver .)
  (assignment (directly_assignable_expression . (_) @receiver .) ["+=" "-="] @name (_) @argument .)
  (indexing_expression . (_) @receiver (indexing_suffix "[" @name) @arguments)] @call (#set! operator))
((assignment (directly_assignable_expression . (_) @receiver . (indexing_suffix "]" @name) @arguments .) "=" (_) @argument .) @call (#set! operator))
(delegation_specifier (constructor_invocation (user_type) @type (value_arguments) @arguments) @new)
(constructor_delegation_call ["this" "super"] @callee (value_arguments) @arguments) @call
(constructor_delegation_call ["this" @self "super" @super])
((this_expression) @self (#eq? @self "this"))
(this_expression (type_identifier) @type) @cast
(super_expression) @super

(value_argument (simple_identifier) @key . "=") @same
(value_argument (_) @inner .) @same
(type_projection (_) @inner .) @same
[(parenthesized_expression) (parenthesized_type) (nullable_type) (postfix_expression) (elvis_expression)] @same
(as_expression (_) @type .) @cast
(control_structure_body (_) @inner .) @same
(statements (_) @inner .) @same
[(if_expression (control_structure_body) @inner) (when_expression (when_entry (control_structure_body) @inner))] @union
(try_expression . (statements) @inner) @same
(spread_expression) @spread

((string_literal) @builtin (#set! type "String"))
([(boolean_literal) (comparison_expression) (equality_expression)] @builtin (#set! type "Boolean"))
([(integer_literal) (hex_literal)] @builtin (#set! type "Int"))
((long_literal) @builtin (#set! type "Long"))
((real_literal) @builtin (#set! type "Double"))
((character_literal) @builtin (#set! type "Char"))
(null_literal) @builtin
