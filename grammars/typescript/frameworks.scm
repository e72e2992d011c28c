; Vue's options and Pinia's: `this` is the whole object, which has the members of each of its sections.
((pair key: (property_identifier) @_key value: (object) @inner) @extends
  (#any-of? @_key "methods" "computed" "filters" "props" "actions" "getters") (#set! spread))
((pair key: (property_identifier) @_key value: (object) @object)
  (#any-of? @_key "methods" "computed" "watch" "actions" "getters") (#set! section))
((pair key: (property_identifier) @_key value: (object (pair value: (object) @object))) (#any-of? @_key "computed" "watch") (#set! section))
((pair key: (property_identifier) @_key value: (object (method_definition) @definition))
  (#any-of? @_key "computed" "getters") (#set! getter))
((pair key: (property_identifier) @_key value: (array (identifier) @extends)) (#eq? @_key "mixins") (#set! spread) (#set! through "methods computed"))
((pair key: (property_identifier) @_key value: (identifier) @extends) (#eq? @_key "extends") (#set! spread) (#set! through "methods computed"))
((object (method_definition name: (property_identifier) @_key body: (statement_block (return_statement (object) @inner))) @extends)
  (#any-of? @_key "data" "setup" "state") (#set! spread))
((pair key: (property_identifier) @_key
  value: [(arrow_function body: (parenthesized_expression (object) @inner)) (_ body: (statement_block (return_statement (object) @inner)))]) @extends
  (#any-of? @_key "data" "setup" "state") (#set! spread))
((call_expression function: (member_expression property: (_) @_method)
  arguments: (arguments . (string (string_fragment) @name) @definition.variable . (identifier) @value .))
  (#eq? @_method "component") (#set! suffix " component") (#set! unlisted) (#set! hidden) (#set! exported))

; Vuex names its actions, mutations and getters by strings.
((call_expression function: [(identifier) @_method (member_expression property: (_) @_method)] arguments: (arguments . (string) @named))
  (#eq? @_method "dispatch") (#set! prefix "actions:") (#set! called))
((call_expression function: [(identifier) @_method (member_expression property: (_) @_method)] arguments: (arguments . (string) @named))
  (#eq? @_method "commit") (#set! prefix "mutations:") (#set! called))
((spread_element (call_expression function: (identifier) @_helper arguments: (arguments [(array (string) @named) (object (pair value: (string) @named))])))
  (#eq? @_helper "mapActions") (#set! prefix "actions:"))
((spread_element (call_expression function: (identifier) @_helper arguments: (arguments [(array (string) @named) (object (pair value: (string) @named))])))
  (#eq? @_helper "mapMutations") (#set! prefix "mutations:"))
((spread_element (call_expression function: (identifier) @_helper arguments: (arguments [(array (string) @named) (object (pair value: (string) @named))])))
  (#eq? @_helper "mapGetters") (#set! prefix "getters:"))
([(member_expression object: (member_expression property: (_) @_getters) property: (_) @named)
  (subscript_expression object: (member_expression property: (_) @_getters) index: (string) @named)]
  (#eq? @_getters "getters") (#set! prefix "getters:"))

; A slice of Redux Toolkit has an action for each of its reducers.
((pair key: (property_identifier) @_key value: (object) @value @field) (#eq? @_key "reducers") (#set! name "actions") (#set! unlisted))
; Zustand's `get` returns what the function that is given it returns.
((arguments (arrow_function parameters: (formal_parameters . (_) . (required_parameter pattern: (identifier) @_get) @parameter)) @value)
  (#eq? @_get "get"))

; Angular's templates find a class by its selector, its pipe's name or their own file's name.
((export_statement (decorator (call_expression arguments: (arguments (object (pair key: (_) @_key value: (string (string_fragment) @name) @definition.variable)))))
  declaration: (class_declaration name: (_) @value))
  (#eq? @_key "selector") (#set! spelled "^(?:[\\w-]*\\[)?([\\w-]+)") (#set! suffix " selector") (#set! unlisted) (#set! hidden) (#set! exported))
((export_statement (decorator (call_expression function: (_) @_kind arguments: (arguments (object (pair key: (_) @_key value: (string (string_fragment) @name) @definition.variable)))))
  declaration: (class_declaration name: (_) @value))
  (#eq? @_kind "Pipe") (#eq? @_key "name") (#set! suffix " pipe") (#set! unlisted) (#set! hidden) (#set! exported))
((export_statement (decorator (call_expression arguments: (arguments (object (pair key: (_) @_key value: (string (string_fragment) @name) @definition.variable)))))
  declaration: (class_declaration name: (_) @value))
  (#eq? @_key "templateUrl") (#set! spelled "([^/]+)$") (#set! suffix " template") (#set! unlisted) (#set! hidden) (#set! exported))
