(assignment_expression left: (_) @write)
((infix_expression left: (_) @write operator: (_) @_operator) (#match? @_operator "^[-+*/%&|^:]+=$"))
((call_expression function: (_) @_maker arguments: (arguments (assignment_expression left: (identifier) @initializer))) @owner
  (#match? @_maker "\\b[A-Z]\\w*$"))
((call_expression function: (field_expression value: (_) @owner field: (_) @_copy) arguments: (arguments (assignment_expression left: (identifier) @initializer)))
  (#eq? @_copy "copy"))
