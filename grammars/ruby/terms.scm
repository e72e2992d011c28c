(alias name: (_) @ignore)
(undef) @ignore
(scope_resolution !scope name: (_) @ignore)
((call !receiver method: (identifier) @callee) @new (#eq? @callee "new"))
((call !receiver method: (identifier) @self) (#eq? @self "new"))
(self) @self
((super) @name @call (#set! overridden) (#set! anyArguments))
((call receiver: [(constant) (scope_resolution)] method: (identifier) @ignore) (#eq? @ignore "new"))
((identifier) @identifier (#set! mayCall))
((scope_resolution !scope) @identifier (#set! qualified))
(scope_resolution) @member
(constant) @identifier
; The way to a constant is not a use of each module on it.
((scope_resolution scope: [(constant) @identifier (scope_resolution) @member]) (#set! silent))
((scope_resolution scope: (scope_resolution !scope) @identifier) (#set! silent))
(instance_variable) @identifier
((call receiver: [(constant) (scope_resolution)] @type method: (identifier) @_new) @new (#eq? @_new "new"))
(call method: [(identifier) (constant)] @name) @call
(parenthesized_statements . (_) .) @same
[(splat_argument) (hash_splat_argument) (forward_argument)] @spread

([(string) (heredoc_beginning)] @builtin (#set! type "String"))
([(array) (string_array) (symbol_array)] @builtin (#set! type "Array"))
((hash) @builtin (#set! type "Hash"))
((regex) @builtin (#set! type "Regexp"))
([(integer) (float)] @builtin (#set! type "Numeric"))
(nil) @builtin
