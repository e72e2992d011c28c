(element_value_pair key: (_) @ignore)
(identifier) @identifier
(type_identifier) @identifier.type
(field_access object: (_) @type field: (this)) @cast
[(field_access) (scoped_identifier)] @member
(scoped_type_identifier . (_) @receiver (type_identifier) @name .) @member.path
(method_reference . (_) @receiver (identifier) @name) @member.function
(method_reference . (_) @inner "new") @same
[(method_invocation) (explicit_constructor_invocation)] @call
(object_creation_expression) @new
(this) @self
(super) @super

(parenthesized_expression) @same
(annotated_type (_) @inner .) @same
(wildcard "extends" (_) @inner) @same
(wildcard (super) (_) @inner) @same
(assignment_expression left: (_) @inner) @same
(update_expression) @same
(cast_expression) @cast
(array_access) @index
(ternary_expression consequence: (_) @inner alternative: (_) @inner) @union
(switch_expression body: (switch_block (switch_rule (expression_statement (_) @inner)))) @union.branches
(catch_type) @union
(type_bound) @intersection
(generic_type . (_) @type (type_arguments) @arguments) @generic

((array_type element: (_) @argument dimensions: (_) @_dimensions) @builtin (#match? @_dimensions "].*]") (#set! nested))
([(array_type element: (_) @argument) (array_creation_expression type: (_) @argument)] @builtin (#set! type "array") (#set! ofTypes))
((class_literal (_) @argument) @builtin (#set! type "Class") (#set! ofTypes))
([(string_literal) (binary_expression left: (string_literal) "+") (binary_expression "+" right: (string_literal))] @builtin (#set! type "String"))
([(true) (false) (instanceof_expression) (unary_expression "!") (binary_expression ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])] @builtin
  (#set! type "boolean"))
[(binary_expression ["<<" ">>" ">>>"]) (unary_expression)] @same
(binary_expression) @union.widest
([(decimal_integer_literal) (hex_integer_literal)] @builtin (#match? @builtin "[lL]$") (#set! type "long"))
([(decimal_integer_literal) (hex_integer_literal)] @builtin (#set! type "int"))
((decimal_floating_point_literal) @builtin (#match? @builtin "[fF]$") (#set! type "float"))
((decimal_floating_point_literal) @builtin (#set! type "double"))
((character_literal) @builtin (#set! type "char"))
[(null_literal) (integral_type) (floating_point_type) (boolean_type) (void_type)] @builtin
