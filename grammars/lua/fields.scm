(assignment_statement (variable_list (_) @write))
