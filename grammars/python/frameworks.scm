; pytest. A fixture gets a second name, by which a parameter of a test or of another fixture finds it.
((decorated_definition
  (decorator (call function: (_) @_maker arguments: (argument_list (keyword_argument name: (_) @_key value: (string (string_content) @name)) @definition.variable)))
  definition: (_) @value)
  (#match? @_maker "fixture$") (#eq? @_key "name") (#set! suffix " fixture") (#set! alias) (#set! unlisted))
((decorated_definition (decorator (call function: (_) @_maker arguments: (argument_list (keyword_argument) @_option) @definition.variable)) definition: (_) @value)
  (#match? @_maker "fixture$") (#match? @_option "^autouse *= *True") (#set! name "*") (#set! suffix " fixture") (#set! alias) (#set! unlisted))
((decorated_definition (decorator) @definition.variable definition: (function_definition name: (_) @name) @value)
  (#match? @definition.variable "^@[\\w.]*fixture\\b") (#not-match? @definition.variable "\\bname *=") (#set! suffix " fixture") (#set! alias) (#set! unlisted))
((function_definition name: (_) @_test parameters: (parameters [(identifier) @lookup.fixture (typed_parameter . (identifier) @lookup.fixture)]))
  (#match? @_test "^test") (#not-any-of? @lookup.fixture "self" "cls"))
((decorated_definition (decorator) @_maker
  definition: (function_definition parameters: (parameters [(identifier) @lookup.fixture (typed_parameter . (identifier) @lookup.fixture)])))
  (#match? @_maker "^@[\\w.]*fixture\\b") (#not-any-of? @lookup.fixture "self" "cls"))
((call function: (attribute attribute: (_) @_asker) arguments: (argument_list (string) @lookup.fixture))
  (#any-of? @_asker "usefixtures" "getfixturevalue"))
((function_definition name: (_) @lookup.fixture) (#match? @lookup.fixture "^test") (#set! seeks "*"))

; Relations in Django and SQLAlchemy.
((assignment left: (identifier) !type right: (call function: (_) @_maker arguments: (argument_list . [(identifier) (attribute) (string)] @type))) @definition
  (#match? @_maker "\\b(\\w*ForeignKey|OneToOneField|ParentalKey)$") (#not-match? @type "settings\\.|^[\"'][a-z_]+\\.[a-z_]+[\"']$"))
((assignment left: (identifier) !type right: (call function: (_) @_maker arguments: (argument_list . [(identifier) (attribute) (string)] @type))) @definition
  (#match? @_maker "ManyToManyField$") (#not-match? @type "settings\\.") (#set! container "Query"))
; Nothing says whether a relationship is to one record or to many, but a plural name does.
((assignment left: (identifier) @_name !type right: (call function: (_) @_maker arguments: (argument_list . [(identifier) (string)] @type))) @definition
  (#match? @_maker "\\brelationship$") (#match? @_name "([^su]s|children|people)$") (#set! container "Query"))
((assignment left: (identifier) !type right: (call function: (_) @_maker arguments: (argument_list . [(identifier) (string)] @type))) @definition
  (#match? @_maker "\\brelationship$"))
((assignment right: (call function: (_) @_maker arguments: (argument_list . (string) @lookup.model)))
  (#match? @_maker "\\b(\\w*ForeignKey|OneToOneField|ParentalKey|ManyToManyField|relationship)$"))
; `related_name` gives the other model a member.
((call function: (_) @_maker arguments: (argument_list . [(identifier) (attribute) (string)] @owner
    (keyword_argument name: (_) @_key value: (string (string_content) @name) @type @self) @field))
  (#eq? @_key "related_name") (#match? @_maker "OneToOneField$") (#set! fixed) (#set! unlisted))
((call function: (_) @_maker arguments: (argument_list . [(identifier) (attribute) (string)] @owner
    (keyword_argument name: (_) @_key value: (string (string_content) @name) @type @self) @field))
  (#any-of? @_key "related_name" "backref") (#not-match? @_maker "OneToOneField$") (#set! fixed) (#set! unlisted) (#set! container "Query"))
; A manager that is made from a query set has its methods.
((call function: (attribute object: (_) @type attribute: (_) @_maker)) @cast (#eq? @_maker "as_manager"))
((call function: (call function: (attribute attribute: (_) @_maker) arguments: (argument_list . (_) @type))) @cast (#eq? @_maker "from_queryset"))
