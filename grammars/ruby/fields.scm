[(assignment left: (_) @write) (operator_assignment left: (_) @write) (left_assignment_list (_) @write)]
(left_assignment_list (instance_variable) @name @field)
