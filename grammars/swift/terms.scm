(value_argument_label) @ignore
(prefix_expression "." (simple_identifier) @ignore)
(pattern "." . (simple_identifier) @ignore)
([(simple_identifier) (type_identifier)] @self (#eq? @self "Self"))
(user_type (type_identifier) @receiver . (type_identifier) @name @member.path)
(simple_identifier) @identifier
(type_identifier) @identifier.type
(user_type (type_identifier) @type . (type_arguments) @arguments .) @generic
(user_type (type_identifier) @inner .) @same
((navigation_expression target: (_) @inner suffix: (_ (simple_identifier) @_name)) @same (#eq? @_name "init"))
(navigation_expression target: (_) @receiver suffix: (_ (simple_identifier) @name)) @member
(call_expression . (_) @receiver (call_suffix (value_arguments "["))) @index
; `f(1) { … }` may be parsed as a call of a call.
(call_expression . (call_expression . (_) @callee (call_suffix (value_arguments) @arguments .)) (call_suffix . (lambda_literal))) @call
((call_expression . (call_expression (call_suffix (value_arguments) .)) @call (call_suffix . (lambda_literal))) (#set! silent))
(call_expression . [(simple_identifier) (navigation_expression) (postfix_expression) (call_expression)] @callee (call_suffix (value_arguments)? @arguments)) @call
((call_expression (call_suffix (lambda_literal) @argument)) @call (#set! trailing))
(constructor_expression constructed_type: (_) @type (constructor_suffix (value_arguments)? @arguments)) @new
((constructor_expression (constructor_suffix (lambda_literal) @argument)) @new (#set! trailing))
(self_expression) @self
(super_expression) @super

(value_argument (value_argument_label)? @key value: (_) @inner) @same
[(try_expression expr: (_) @inner) (await_expression expr: (_) @inner) (tuple_expression . (_) @inner .) (tuple_type . (tuple_type_item (_) @inner .) .)] @same
[(optional_type) (postfix_expression) (existential_type) (opaque_type) (nil_coalescing_expression)] @same
(as_expression (_) @type .) @cast
(protocol_composition_type) @intersection

((array_type (_) @argument) @builtin (#set! type "Array") (#set! ofTypes))
((dictionary_type (_) @argument) @builtin (#set! type "Dictionary") (#set! ofTypes))
([(line_string_literal) (multi_line_string_literal)] @builtin (#set! type "String"))
((boolean_literal) @builtin (#set! type "Bool"))
((integer_literal) @builtin (#set! type "Int"))
((real_literal) @builtin (#set! type "Double"))
