[(identifier) (field_identifier)] @identifier
(type_identifier) @identifier.type
(field_designator) @ignore
(field_expression) @member
(call_expression) @call

[(pointer_declarator declarator: (_) @inner) (array_declarator declarator: (_) @inner) (function_declarator declarator: (_) @inner)
  (init_declarator declarator: (_) @inner) (parenthesized_declarator (_) @inner .) (attributed_declarator . (_) @inner)] @same
[(struct_specifier name: (_) @inner) (union_specifier name: (_) @inner) (enum_specifier name: (_) @inner) (type_descriptor type: (_) @inner)] @same
(pointer_expression operator: "*") @unwrap
((unary_expression operator: "!") @builtin (#set! type "bool"))
[(parenthesized_expression) (pointer_expression) (unary_expression) (update_expression) (assignment_expression left: (_) @inner)] @same
[(cast_expression) (compound_literal_expression)] @cast
(subscript_expression) @index
(conditional_expression consequence: (_) @inner alternative: (_) @inner) @union

; Pointers are otherwise taken for what they point to, but overloads tell a string from a character.
([(string_literal) (concatenated_string)] @builtin (#set! type "char*"))
([(parameter_declaration type: (primitive_type) @builtin declarator: [(pointer_declarator) (array_declarator) (abstract_pointer_declarator)])
  (declaration type: (primitive_type) @builtin declarator: [(pointer_declarator) (array_declarator) (init_declarator declarator: [(pointer_declarator) (array_declarator)])])
  (field_declaration type: (primitive_type) @builtin declarator: [(pointer_declarator) (array_declarator)])
  (function_definition type: (primitive_type) @builtin declarator: (pointer_declarator))
  (type_descriptor type: (primitive_type) @builtin declarator: (abstract_pointer_declarator))]
  (#eq? @builtin "char") (#set! type "char*"))
((sizeof_expression) @builtin (#set! type "size_t"))
((number_literal) @builtin (#match? @builtin "\\..*[fF]$") (#set! type "float"))
((number_literal) @builtin (#match? @builtin "\\.") (#set! type "double"))
((number_literal) @builtin (#set! type "int"))
((char_literal) @builtin (#set! type "char"))
(binary_expression operator: ["+" "-" "*" "/" "%"]) @union.widest
([(true) (false) (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])] @builtin (#set! type "bool"))
[(null) (primitive_type) (sized_type_specifier)] @builtin
