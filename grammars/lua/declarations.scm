(function_declaration name: [(dot_index_expression table: (_) @owner field: (_) @name) (method_index_expression table: (_) @owner method: (_) @name)]) @definition.function
((function_declaration "local") @definition.function (#set! private))
((function_declaration name: (identifier)) @definition.function)
(function_definition) @function
(variable_declaration) @wrapper

; A local that only shortens a path is another name for it.
((chunk (variable_declaration (assignment_statement (variable_list . (_) .) (expression_list . (dot_index_expression) .)) @definition)) (#set! alias))
((variable_declaration (assignment_statement (variable_list . (identifier) @name .) (expression_list . (_) @value)) @definition.variable) (#set! private))
(variable_declaration (assignment_statement (variable_list (identifier) @local . (identifier) @local)))
(variable_declaration (variable_list (identifier) @local))
(assignment_statement (variable_list . (identifier) @name .) (expression_list . (function_definition) @value)) @definition.variable
(assignment_statement (variable_list . (dot_index_expression table: (_) @owner field: (_) @name) .) (expression_list . (function_definition) @value)) @definition.variable
((chunk (assignment_statement (variable_list . (dot_index_expression table: (_) @owner field: (_) @name) .) (expression_list . (_) @value)) @definition.variable)
  (#not-match? @name "^__"))
(assignment_statement (variable_list . (identifier) @name .) (expression_list . (_) @value)) @assignment

(table_constructor) @object
(table_constructor (field . name: (identifier) value: (_)) @field (#not-match? @field "^\\["))
(table_constructor (field name: (string) value: (function_definition)) @field)
((function_declaration name: (dot_index_expression) parameters: (parameters . (identifier) @parameter)) (#eq? @parameter "self") (#set! self))
(parameters (identifier) @parameter)
((parameters (vararg_expression) @parameter) (#set! variadic) (#set! positional))
(for_generic_clause (variable_list (identifier) @local))
(for_numeric_clause name: (_) @local)
[(block) (for_statement) (repeat_statement)] @scope
((chunk (return_statement (expression_list . (_) @value)) @export) (#set! name "="))
(block (return_statement (expression_list . (_) @value)) @return)

(comment) @comment
