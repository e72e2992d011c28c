[(name_colon) (name_equals)] @ignore
(initializer_expression (assignment_expression left: (identifier) @ignore))
(member_access_expression expression: (_) @receiver name: (generic_name (identifier) @name @member))
(member_access_expression name: (generic_name) @inner) @same
(conditional_access_expression condition: (_) @receiver (member_binding_expression name: [(identifier) @name (generic_name (identifier) @name)])) @member
(member_access_expression) @member
(qualified_name . (_) @receiver (generic_name (identifier) @name @member.path))
(qualified_name (generic_name) @inner .) @same
(qualified_name . (_) @receiver (identifier) @name .) @member.path
(generic_name (identifier) @type (type_argument_list) @arguments) @generic
(identifier) @identifier
(invocation_expression) @call
(constructor_initializer ["this" "base"] @callee (argument_list) @arguments) @call
(constructor_initializer ["this" @self "base" @super])
(object_creation_expression) @new
(variable_declaration type: (_) @type (variable_declarator (equals_value_clause (implicit_object_creation_expression (argument_list) @arguments) @new)))
(this_expression) @self
(base_expression) @super

(argument (name_colon (_) @key)) @same
(argument (_) @inner .) @same
[(parenthesized_expression) (nullable_type) (postfix_unary_expression) (with_expression)] @same
(await_expression) @unwrap
[(cast_expression) (as_expression right: (_) @type) (array_creation_expression) (default_expression) (declaration_expression)] @cast
(element_access_expression) @index
[(conditional_expression consequence: (_) @inner alternative: (_) @inner) (binary_expression left: (_) @inner "??" right: (_) @inner)] @union

((array_type type: (_) @argument) @builtin (#set! type "array") (#set! ofTypes))
([(string_literal) (verbatim_string_literal) (interpolated_string_expression)] @builtin (#set! type "string"))
([(boolean_literal) (is_expression) (is_pattern_expression)] @builtin (#set! type "bool"))
((integer_literal) @builtin (#set! type "int"))
((real_literal) @builtin (#set! type "double"))
((character_literal) @builtin (#set! type "char"))
((type_of_expression) @builtin (#set! type "Type"))
[(null_literal) (predefined_type) (void_keyword)] @builtin
