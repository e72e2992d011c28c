[(identifier) (field_identifier)] @identifier
(type_identifier) @identifier.type
(field_designator) @ignore
(field_expression) @member
(call_expression) @call

[(pointer_declarator declarator: (_) @inner) (array_declarator declarator: (_) @inner) (function_declarator declarator: (_) @inner)
  (init_declarator declarator: (_) @inner) (parenthesized_declarator (_) @inner .) (attributed_declarator . (_) @inner)] @same
[(struct_specifier name: (_) @inner) (union_specifier name: (_) @inner) (enum_specifier name: (_) @inner) (type_descriptor type: (_) @inner)] @same
[(parenthesized_expression) (pointer_expression)] @same
[(cast_expression) (compound_literal_expression)] @cast
(subscript_expression) @index
(conditional_expression consequence: (_) @inner alternative: (_) @inner) @union

([(string_literal) (concatenated_string)] @builtin (#set! type "string"))
((number_literal) @builtin (#match? @builtin "\\.") (#set! type "double"))
((number_literal) @builtin (#set! type "int"))
((char_literal) @builtin (#set! type "char"))
([(true) (false)] @builtin (#set! type "bool"))
[(null) (primitive_type) (sized_type_specifier)] @builtin
