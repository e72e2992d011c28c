(keyed_element . (literal_element (identifier) @ignore))
[(identifier) (package_identifier)] @identifier
(type_identifier) @identifier.type
(selector_expression) @member
(qualified_type) @member.path
(call_expression) @call
[(composite_literal) (type_assertion_expression) (type_conversion_expression)] @cast

(unary_expression operator: "<-") @index
[(parenthesized_expression) (unary_expression) (slice_expression) (pointer_type) (parenthesized_type)] @same
(parameter_declaration type: (_) @inner) @same
((index_expression) @index (#set! generic))
(binary_expression operator: ["+" "-" "*" "/" "%" "|" "&" "^" "&^"]) @union.branches
(variadic_argument) @spread
[(expression_list) (parameter_list)] @tuple.results
(generic_type) @generic

([(slice_type element: (_) @argument) (array_type element: (_) @argument) (implicit_length_array_type element: (_) @argument)] @builtin
  (#set! type "slice") (#set! ofTypes))
((map_type key: (_) @argument value: (_) @argument) @builtin (#set! type "map") (#set! ofTypes))
((channel_type value: (_) @argument) @builtin (#set! type "chan") (#set! ofTypes))
(nil) @builtin
