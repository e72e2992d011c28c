[(assignment_expression left: (_) @write) (update_expression (_) @write)]
