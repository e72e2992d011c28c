; The grammar reads an assignment that is a statement as a declaration.
[(assignment_expression left: (_) @write) (variable_declaration . (field_expression) @write)]
(struct_initializer (initializer_list (assignment_expression left: (field_expression member: (_) @initializer)))) @owner
(variable_declaration type: (_) @owner
  (anonymous_struct_initializer (initializer_list (assignment_expression left: (field_expression member: (_) @initializer.type)))))
