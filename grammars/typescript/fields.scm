(enum_body [(property_identifier) @name @variant (enum_assignment) @variant])

[(assignment_expression left: (_) @write) (augmented_assignment_expression left: (_) @write) (update_expression argument: (_) @write)]
(unary_expression operator: "delete" argument: (_) @write)
[(array_pattern (member_expression) @write) (pair_pattern value: (member_expression) @write)]
