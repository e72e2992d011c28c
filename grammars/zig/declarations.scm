(variable_declaration . (identifier) @name . [(struct_declaration "{" @body) (union_declaration "{" @body) (opaque_declaration "{" @body)]) @definition.class
(variable_declaration . (identifier) @name . [(enum_declaration "{" @body) (error_set_declaration "{" @body)]) @definition.enum
[(struct_declaration) (union_declaration) (enum_declaration) (opaque_declaration)] @object.class
(function_declaration) @definition.function
((test_declaration . [(string) (identifier)] @name (block) @body) @definition.function (#set! suffix " test"))

; A constant that only shortens a path, or names the container, is another name for it.
((variable_declaration "const" . (identifier) . "=" . [(field_expression) (builtin_function)] @_value . ";") @definition
  (#match? @_value "^(@This\\(\\)|[A-Za-z_][\\w.]*)$") (#set! alias))
(variable_declaration "const" . (identifier) @name "=" . (_) @value) @definition.constant
(variable_declaration "var" . (identifier) @name "=" . (_) @value) @definition.variable
(source_file (container_field) @local)
(enum_declaration (container_field) @variant)
(container_field) @field
(using_namespace_declaration (_) @implements)

(parameter) @parameter
[(if_statement condition: (_) @value . (payload . (identifier) @local)) (if_expression condition: (_) @value . (payload . (identifier) @local))
 (while_statement condition: (_) @value . (payload . (identifier) @local))]
([(for_statement . (_) @value (payload . (identifier) @local)) (for_expression . (_) @value (payload . (identifier) @local))] (#set! element))
(payload (identifier) @local)
[(block) (if_statement) (if_expression) (for_statement) (for_expression) (while_statement) (while_expression) (switch_case) (catch_expression) (errdefer_statement)] @scope
(return_expression (_) @value) @return

((comment) @docstring (#match? @docstring "^//!"))
(comment) @comment
