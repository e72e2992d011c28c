((call target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body) @definition.module
  (#any-of? @_keyword "defmodule" "defprotocol"))
((call target: (identifier) @_keyword (arguments . (alias) @owner (keywords . (pair value: (alias) @name))) (do_block) @body) @definition.module
  (#eq? @_keyword "defimpl") (#set! suffix " implementation"))
((call target: (identifier) @_keyword [(arguments . (alias) @name .) (arguments . (alias) @name (keywords . (pair value: [(list) (identifier)])))] (do_block) @body) @definition.module
  (#eq? @_keyword "defimpl") (#set! suffix " implementation"))

((call
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ])) @definition.function
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp") (#set! merge "arity"))
((call target: (identifier) @_keyword [(do_block) @body (arguments (keywords) @body)]) @definition
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp"))
((call target: (identifier) @_keyword (arguments . (string) @name) (do_block) @body) @definition.function
  (#any-of? @_keyword "test" "property") (#set! suffix " test"))
((unary_operator
  operand: (call target: (identifier) @_attribute (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::")))) @definition.type
  (#any-of? @_attribute "type" "typep" "opaque") (#set! suffix " type"))
((unary_operator
  operand: (call target: (identifier) @_attribute (arguments [
    (binary_operator left: (call target: (identifier) @name) operator: "::")
    (binary_operator left: (binary_operator left: (call target: (identifier) @name) operator: "::") operator: "when")
  ]))) @definition.function
  (#any-of? @_attribute "callback" "macrocallback") (#set! suffix " callback"))
((unary_operator operator: "@" operand: (call target: (identifier) @name)) @definition.constant
  (#not-match? @name "^(.*doc|spec|typep?|opaque|.*callbacks?|impl|behaviour|deprecated|derive|enforce_keys|compile|dialyzer|.*tag|before_compile|after_compile|on_load|external_resource|since)$")
  (#set! suffix " attribute"))

; Only the number of parameters matters: no variable holds a name that is called.
((call
  target: (identifier) @_keyword
  (arguments . [(call (arguments (_) @parameter)) (binary_operator left: (call (arguments (_) @parameter)) operator: "when")]))
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp") (#set! positional))
((binary_operator operator: "\\\\") @parameter (#set! optional) (#set! positional))

((call target: (identifier) @_keyword (arguments . [(alias) (dot right: (alias))] @source)) @import (#eq? @_keyword "alias"))
((call target: (identifier) @_keyword (arguments . (_) @source (keywords (pair value: (alias) @alias)))) @import (#any-of? @_keyword "alias" "require"))
((call target: (identifier) @_keyword (arguments . (dot left: (_) @source right: (tuple)))) @import_prefix (#eq? @_keyword "alias"))
(dot right: (tuple (alias) @import))
((call target: (identifier) @_keyword (arguments . (alias) @source)) @import (#eq? @_keyword "import") (#set! wildcard))
((call target: (identifier) @_keyword (arguments . (alias) @source)) @import (#eq? @_keyword "use") (#set! name "<use>"))
((call target: (identifier) @_keyword (arguments . (alias) @implements)) (#any-of? @_keyword "behaviour" "defimpl"))

((unary_operator operand: (call target: (identifier) @_attribute (arguments [(string) (sigil)] @inner))) @docstring (#eq? @_attribute "moduledoc"))
((unary_operator operand: (call target: (identifier) @_attribute (arguments [(string) (sigil)] @inner))) @comment (#any-of? @_attribute "doc" "typedoc"))
((unary_operator operand: (call target: (identifier) @_attribute (arguments [(boolean) (keywords)]))) @decorator (#any-of? @_attribute "doc" "typedoc"))
((unary_operator operand: (call target: (identifier) @_attribute)) @decorator (#any-of? @_attribute "spec" "impl" "deprecated" "tag" "dialyzer"))
(comment) @comment
