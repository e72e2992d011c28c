(arguments (assignment_expression left: (identifier) @ignore))
((identifier) @self (#eq? @self "this"))
((self_type . (identifier) @self) (#set! fixed))
((identifier) @super (#eq? @super "super"))
[(identifier) (operator_identifier)] @identifier
(type_identifier) @identifier.type
(field_expression) @member
[(stable_identifier . (_) @receiver (_) @name .) (stable_type_identifier . (_) @receiver (_) @name .)] @member.path
(call_expression function: (call_expression) @inner) @same
(call_expression arguments: [(block) (case_block) (colon_argument)] @argument) @call
(call_expression arguments: (arguments) @arguments) @call
(infix_expression left: (_) @receiver operator: (_) @name right: (_) @argument) @call
(instance_expression . [(type_identifier) (generic_type) (stable_type_identifier)] @type (arguments)? @arguments) @new
[(generic_type) (generic_function function: (_) @type)] @generic

(arguments (assignment_expression left: (identifier) @key right: (_) @inner) @same)
[(parenthesized_expression) (repeated_parameter_type) (lazy_parameter_type)] @same
(block (_) @inner .) @same
(ascription_expression (_) @type .) @cast
[(tuple_expression) (tuple_type)] @tuple
(compound_type) @intersection

([(string) (interpolated_string_expression)] @builtin (#set! type "String"))
((boolean_literal) @builtin (#set! type "Boolean"))
((integer_literal) @builtin (#match? @builtin "[lL]$") (#set! type "Long"))
((integer_literal) @builtin (#set! type "Int"))
((floating_point_literal) @builtin (#set! type "Double"))
((character_literal) @builtin (#set! type "Char"))
(null_literal) @builtin
