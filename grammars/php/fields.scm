[(assignment_expression left: (_) @write) (augmented_assignment_expression left: (_) @write) (update_expression (_) @write) (unset_statement (_) @write)]
; An array is a value, so setting an item changes the property that holds it.
(assignment_expression left: (subscript_expression . (_) @write))
(object_creation_expression (arguments (argument name: (_) @initializer))) @owner
