; Active Record's associations. Each is a field that is read and written through methods of its name.
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name)) @field
  (#any-of? @_macro "belongs_to" "has_one" "has_many" "has_and_belongs_to_many") (#set! spelled "^:(\\w+)") (#set! getter) (#set! accessor))
((call !receiver method: (identifier) @_macro) @field (#any-of? @_macro "has_many" "has_and_belongs_to_many") (#set! container "Query"))
((call !receiver method: (identifier) @_macro arguments: (argument_list (pair key: (_) @_key value: (string) @type @lookup.model))) @field
  (#any-of? @_macro "belongs_to" "has_one" "has_many" "has_and_belongs_to_many") (#match? @_key "^:?class_name$"))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @type @lookup.model)) @field
  (#any-of? @_macro "belongs_to" "has_one") (#not-match? @field "class_name|polymorphic") (#set! snakeCase))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @type @lookup.model)) @field
  (#any-of? @_macro "has_many" "has_and_belongs_to_many") (#not-match? @field "class_name|source") (#set! snakeCase) (#set! plural))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name @type @self . (lambda) @body)) @definition.method
  (#eq? @_macro "scope") (#set! spelled "^:(\\w+[?!]?)") (#set! static) (#set! fixed) (#set! container "Query"))

; RSpec's names for what a group of examples is about.
((call method: (identifier) @_group arguments: (argument_list . [(constant) (scope_resolution)] @type) block: (_) @type_parameter)
  (#eq? @_group "describe") (#set! name "described_class"))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name) block: (_ body: (_ (_) @value .))) @local
  (#any-of? @_macro "let" "let!" "subject" "subject!") (#set! spelled "^:(\\w+)") (#set! private))
((call !receiver method: (identifier) @_macro @name !arguments block: (_ body: (_ (_) @value .))) @local (#eq? @_macro "subject") (#set! private))
((call receiver: (identifier) @type method: (identifier) @_new) @new (#eq? @type "described_class") (#eq? @_new "new"))

; What a block is given by a method that goes through a collection.
((call receiver: (_) @value method: (identifier) @_method block: (_ parameters: (block_parameters . (identifier) @local)))
  (#match? @_method "^(each(_with_index|_with_object)?|find_each|(flat_|filter_)?map|select|reject|detect|(sort|group|index|min|max)_by|sum|any\\?|all\\?)$") (#set! element) (#set! private))
