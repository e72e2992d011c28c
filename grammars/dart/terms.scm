; The grammar keeps `a.b(c)` flat, as `a` and two selectors. Each selector stands for all up to its end.
[(label) (library_name) (combinator)] @ignore
((_) @receiver . (selector [(unconditional_assignable_selector (identifier) @name) (conditional_assignable_selector (identifier) @name)]) @member)
((_) @receiver . [(unconditional_assignable_selector (identifier) @name) (conditional_assignable_selector (identifier) @name)] @member)
((_) @receiver . (selector (unconditional_assignable_selector (index_selector))) @index)
((_) @callee . (selector (argument_part (type_arguments)? @type_arguments (arguments) @arguments) @call))
(selector (argument_part) @inner) @same
((_) @inner . (selector "!") @same)
((_) @receiver . (cascade_section . (cascade_selector (identifier) @name) @member))
(cascade_section . (cascade_selector) @callee . (argument_part (arguments) @arguments) @call)
((_) @inner . (cascade_section) @same)
(constructor_param (this) @receiver (identifier) @name) @member @write
(super_formal_parameter (super) @receiver (identifier) @name) @member
([(constructor_signature (identifier) @identifier . (identifier)) (constant_constructor_signature (identifier) @identifier . (identifier))
  (factory_constructor_signature (identifier) @identifier . (identifier)) (redirecting_factory_constructor_signature (identifier) @identifier . (identifier))]
  (#set! silent))

[(new_expression (type_identifier) @receiver (identifier) @name (arguments) @arguments)
  (const_object_expression (type_identifier) @receiver (identifier) @name (arguments) @arguments)] @call
[(new_expression (type_identifier) @type . (type_arguments)? . (arguments) @arguments)
  (const_object_expression (type_identifier) @type . (type_arguments)? . (arguments) @arguments)] @new
[(initializer_list_entry (super) @receiver (identifier) @name (arguments) @arguments) (redirection (this) @receiver (identifier) @name (arguments) @arguments)] @call
[(initializer_list_entry (super) @callee . (arguments) @arguments) (redirection (this) @callee . (arguments) @arguments)] @call
(annotation name: (identifier) @callee (arguments) @arguments) @call

((type_identifier) @type . (type_arguments) @arguments @generic)
[(identifier) (identifier_dollar_escaped)] @identifier
(type_identifier) @identifier.type
(this) @self
(super) @super

(named_argument (label (identifier) @key) (_) @inner .) @same
[(argument (_) @inner .) (parenthesized_expression (_) @inner .) (unary_expression . (await_expression) @inner)] @same
(await_expression (_) @inner .) @unwrap
(type_cast_expression (type_cast . (as_operator) . (type_identifier) @type)) @cast
(if_null_expression first: (_) @inner . second: (_) @inner .) @union
((list_literal (type_arguments (type_identifier) @argument)) @builtin (#set! type "List") (#set! ofTypes))
((list_literal) @builtin (#set! type "List"))
((string_literal) @builtin (#set! type "String"))
([(decimal_integer_literal) (decimal_floating_point_literal)] @builtin (#set! type "num"))
([(true) (false)] @builtin (#set! type "bool"))
[(null_literal) (void_type)] @builtin
