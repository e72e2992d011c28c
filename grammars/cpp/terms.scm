; `a::b::c` nests to the right, so each word is a member of the word before it.
(qualified_identifier scope: (_) @receiver name: [(identifier) (type_identifier) (destructor_name) (operator_name)] @name @member.path)
(qualified_identifier scope: (_) @receiver name: (qualified_identifier scope: [(namespace_identifier) @name @member.path (template_type name: (_) @name @member.path)]))
(qualified_identifier scope: (_) @receiver name: [(template_type name: (_) @name @member.path) (template_function name: (_) @name @member.path)])
(qualified_identifier !scope "::" @receiver name: (identifier) @name @member.path)
(qualified_identifier !scope "::" @require)
(qualified_identifier name: (_) @inner) @same
(namespace_identifier) @identifier.type
[(destructor_name) (operator_name)] @identifier

((call_expression function: (template_function name: (_) @_cast arguments: (_ . (_) @type))) @cast
  (#match? @_cast "^(static|dynamic|reinterpret|const)_cast$"))
((call_expression function: (qualified_identifier name: (template_function name: (_) @_maker arguments: (_ . (_) @type)))) @new
  (#any-of? @_maker "make_unique" "make_shared"))
[(template_type name: (_) @type) (template_function name: (_) @type)] @generic
(field_expression field: [(template_method name: (_) @name) (dependent_name (template_method name: (_) @name))]) @member
(new_expression) @new
(compound_literal_expression value: (_) @arguments) @new
(declaration type: [(type_identifier) (qualified_identifier) (template_type)] @type declarator: (init_declarator value: [(argument_list) (initializer_list)] @arguments @new))
(compound_statement (declaration type: [(type_identifier) (qualified_identifier) (template_type)] @type declarator: (function_declarator parameters: (_) @arguments @new)))
(field_initializer . (field_identifier) @ignore)
; `Lock lock(make(), mutex);` reads as a prototype, whose parameters are then the arguments.
(compound_statement (declaration declarator: (function_declarator parameters: (_ [
  (parameter_declaration type: (type_identifier) @name declarator: (abstract_function_declarator parameters: (_) @arguments)) @call
  (parameter_declaration type: (qualified_identifier) @callee declarator: (abstract_function_declarator parameters: (_) @arguments)) @call]))))
(this) @self
[(reference_declarator) (variadic_declarator) (dependent_type)] @same
(parameter_pack_expansion) @spread
