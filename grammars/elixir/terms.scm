; A function's head and an attribute are written like calls.
((call target: (identifier) @_keyword (arguments . [(call) @same (binary_operator left: (call) @same operator: "when")]))
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp"))
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute) @ignore)
  (#match? @_attribute "^(spec|typep?|opaque|callback|macrocallback)$"))
(unary_operator operator: "@" operand: (call) @same)
((unary_operator operator: "@" operand: (identifier) @name) @member (#set! suffix " attribute"))

((alias) @identifier (#set! qualified))
((identifier) @identifier (#eq? @identifier "__MODULE__") (#set! qualified) (#set! silent))
[(atom) (quoted_atom)] @builtin

; The capture &name/2 takes a function as a value.
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @name operator: "/") @member.function)
(unary_operator operator: "&" operand: (binary_operator left: (call target: (dot left: (_) @receiver right: (_) @name) .) @member.function operator: "/"))

((call target: (identifier) @_keyword (arguments . (call target: (identifier) @name (arguments) @arguments) (keywords . (pair value: (alias) @receiver) .) @call))
  (#eq? @_keyword "defdelegate"))
((call target: (identifier) @name) @call (#not-match? @name "^(def(p|module|macrop?|guardp?|delegate|impl|protocol)?|alias|import|use|require|test|case|if|cond|for|with|quote|unquote)$"))
(call target: (dot left: [(alias) (atom)] @receiver right: (identifier) @name)) @call
; Without brackets, a dot after a variable reads a field.
(call target: (dot left: (_) @receiver right: (identifier) @name) (arguments)) @call
(binary_operator left: (_) @argument operator: "|>" right: (identifier) @name @call)

; What a call is given: its list, a block, and what is piped into it.
(call (arguments) @arguments) @call
(call (do_block) @argument) @call
(binary_operator left: (_) @argument operator: "|>" right: (call) @call)
