[(argument name: (_) @ignore) (tuple_element name: (_) @ignore) (subpattern . (_) @ignore . (_)) (with_initializer . (_) @ignore)]
(anonymous_object_creation_expression (identifier) @ignore . "=")
(object_creation_expression type: (_) @receiver (initializer_expression (assignment_expression left: (identifier) @name @member.field)))
(initializer_expression (assignment_expression left: (identifier) @ignore))
(attribute_argument (assignment_expression left: (identifier) @ignore))
["this" @self "base" @super]
(member_access_expression expression: _ @receiver name: (generic_name (identifier) @name @member))
(member_access_expression name: (generic_name) @inner) @same
(conditional_access_expression condition: _ @receiver (member_binding_expression name: [(identifier) @name (generic_name (identifier) @name)])) @member
(conditional_access_expression condition: _ @receiver (element_binding_expression)) @index
(member_access_expression) @member
(qualified_name qualifier: (_) @receiver name: (generic_name (identifier) @name @member.path))
(qualified_name name: (generic_name) @inner) @same
(qualified_name qualifier: (_) @receiver name: (identifier) @name) @member.path
(alias_qualified_name name: (_) @inner) @same
(generic_name (identifier) @type (type_argument_list) @arguments) @generic
(identifier) @identifier
((invocation_expression function: (identifier) @_operator) @builtin (#eq? @_operator "nameof") (#set! type "string"))
(invocation_expression) @call
(constructor_initializer ["this" "base"] @callee (argument_list) @arguments) @call
(object_creation_expression) @new
[(base_list (_) @type . (argument_list) @arguments @new) (primary_constructor_base_type (argument_list) @arguments) @new]
; `new()` makes the type that is declared for it.
[(variable_declaration type: (_) @type (variable_declarator (implicit_object_creation_expression (argument_list) @arguments) @new))
  (property_declaration type: (_) @type value: (implicit_object_creation_expression (argument_list) @arguments) @new)
  (property_declaration type: (_) @type (arrow_expression_clause (implicit_object_creation_expression (argument_list) @arguments) @new))
  (method_declaration returns: (_) @type (arrow_expression_clause (implicit_object_creation_expression (argument_list) @arguments) @new))]
((attribute name: (identifier) @name) @call (#not-match? @name "Attribute$") (#set! suffix "Attribute") (#set! anyArguments))

(argument name: (_) @key) @same
(argument ["this" "base"] @inner) @same
(argument (_) @inner .) @same
(assignment_expression left: (_) @inner) @same
((prefix_unary_expression "!") @builtin (#set! type "bool"))
[(parenthesized_expression) (nullable_type) (postfix_unary_expression) (prefix_unary_expression) (with_expression) (checked_expression)] @same
[(ref_type type: (_) @inner) (scoped_type type: (_) @inner) (tuple_element type: (_) @inner)] @same
(await_expression) @unwrap
[(cast_expression) (as_expression right: (_) @type) (array_creation_expression) (default_expression) (declaration_expression)] @cast
(element_access_expression) @index
[(tuple_expression) (tuple_type)] @tuple
[(conditional_expression consequence: (_) @inner alternative: (_) @inner) (binary_expression left: (_) @inner "??" right: (_) @inner)] @union
(switch_expression (switch_expression_arm (_) @inner .)) @union.branches

((array_type type: (_) @argument) @builtin (#set! type "array") (#set! ofTypes))
; The grammar reads a collection expression, `[a, b]`, as an index of nothing.
((element_binding_expression . (argument)? @argument) @builtin (#set! type "array"))
((anonymous_object_creation_expression) @builtin (#set! type "Anonymous"))
((implicit_array_creation_expression (initializer_expression . (_) @argument)) @builtin (#set! type "array"))
([(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @builtin (#set! type "string"))
([(boolean_literal) (is_expression) (is_pattern_expression) (binary_expression ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])] @builtin (#set! type "bool"))
(binary_expression ["+" "-" "*" "/" "%"]) @union.widest
((integer_literal) @builtin (#match? @builtin "[lL]$") (#set! type "long"))
((integer_literal) @builtin (#set! type "int"))
((real_literal) @builtin (#match? @builtin "[mM]$") (#set! type "decimal"))
((real_literal) @builtin (#match? @builtin "[fF]$") (#set! type "float"))
((real_literal) @builtin (#set! type "double"))
((character_literal) @builtin (#set! type "char"))
((typeof_expression) @builtin (#set! type "Type"))
[(null_literal) (predefined_type)] @builtin
