[(assignment_statement left: (expression_list (_) @write)) (inc_statement (_) @write) (dec_statement (_) @write)]
; A literal inside another may leave out its type.
(composite_literal type: (_) @type body: (_) @cast)
(literal_value [(literal_element (literal_value) @index) (keyed_element (literal_element (literal_value) @index) .)]) @receiver
(literal_value (keyed_element . (literal_element (identifier) @initializer))) @owner
; The keys of a map are values.
(composite_literal type: (map_type) body: (literal_value (keyed_element . (literal_element (identifier) @identifier))))
