((function_call name: (identifier) @_loader arguments: (arguments . (string) @source .)) @require (#eq? @_loader "require"))
((function_call name: (identifier) @_setter arguments: (arguments (_) . (table_constructor (field name: (_) @_key value: [(identifier) (dot_index_expression)] @inner)))) @same
  (#eq? @_setter "setmetatable") (#eq? @_key "__index"))
((function_call name: (identifier) @_setter arguments: (arguments . (_) @inner . (table_constructor))) @same (#eq? @_setter "setmetatable"))
((function_call name: (identifier) @_setter arguments: (arguments . (_) . (_) @inner)) @same (#eq? @_setter "setmetatable"))
(function_call) @call
((identifier) @self (#eq? @self "self") (#set! unlessLocal))
((field . name: (identifier) @ignore) @_field (#not-match? @_field "^\\["))
(identifier) @identifier
; Giving a table a member is not a use of it.
([(function_declaration name: (_ table: (identifier) @identifier)) (variable_list (dot_index_expression table: (identifier) @identifier))]
  (#set! silent))
[(dot_index_expression) (method_index_expression)] @member
(parenthesized_expression) @same
(vararg_expression) @spread
((string) @builtin (#set! type "string"))
([(number) (true) (false)] @builtin (#set! type "scalar"))
(nil) @builtin
