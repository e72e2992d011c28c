((variable_name) @self (#eq? @self "$this"))
((relative_scope) @super (#eq? @super "parent"))
(relative_scope) @self
((name) @self (#any-of? @self "self" "static"))
(variable_name) @identifier.value
((qualified_name) @identifier (#match? @identifier "^\\\\") (#set! qualified))
(qualified_name) @identifier
; A bare name is a use only in these places; elsewhere it is a word of a path, a variable or a label.
[
  (named_type (name) @identifier.type)
  (base_clause (name) @identifier.type)
  (class_interface_clause (name) @identifier.type)
  (use_declaration (name) @identifier.type)
  (object_creation_expression (name) @identifier.type)
  (attribute (name) @identifier.type)
  (scoped_call_expression scope: (name) @identifier.type)
  (scoped_property_access_expression scope: (name) @identifier.type)
  (class_constant_access_expression . (name) @identifier.type)
]
[(binary_expression (name) @identifier) (argument (name) @identifier .) (return_statement (name) @identifier) (assignment_expression right: (name) @identifier)]

[(member_access_expression name: (name)) (nullsafe_member_access_expression name: (name))] @member
(scoped_property_access_expression name: (variable_name (name) @name)) @member
(class_constant_access_expression . (_) @receiver . (name) @name) @member
[(member_call_expression name: (name)) (nullsafe_member_call_expression name: (name)) (scoped_call_expression name: (name))] @call
(function_call_expression function: (name) @name) @call
(function_call_expression function: [(qualified_name) (variable_name) (parenthesized_expression)] @callee) @call
(object_creation_expression . [(name) (qualified_name)] @type (arguments)? @arguments) @new
(object_creation_expression . (anonymous_class)) @same

(argument (variadic_unpacking)) @spread
(argument (_) @inner .) @same
[(parenthesized_expression) (named_type) (optional_type) (clone_expression)] @same
[(union_type) (type_list)] @union
(binary_expression "??") @union
(conditional_expression body: (_) @inner alternative: (_) @inner) @union
(conditional_expression condition: (_) @inner !body alternative: (_) @inner) @union
(match_expression body: (_ (_ return_expression: (_) @inner))) @union
(subscript_expression . (_) @receiver) @index
(assignment_expression right: (_) @inner) @same
((array_creation_expression . (array_element_initializer (object_creation_expression) @argument .) .) @builtin (#set! type "array"))
(intersection_type) @intersection
((primitive_type) @ignore (#any-of? @ignore "mixed" "object" "array" "iterable" "callable"))
[(primitive_type) (null)] @builtin
