; JUnit and TestNG name methods by strings.
((annotation name: (identifier) @_annotation arguments: (annotation_argument_list [(string_literal) @named (element_value_array_initializer (string_literal) @named)]))
  (#any-of? @_annotation "MethodSource" "EnabledIf" "DisabledIf"))
((element_value_pair key: (identifier) @_key value: (string_literal) @named) (#any-of? @_key "dataProvider" "fallbackMethod"))
