(directly_assignable_expression (_) @write)
((call_expression . (_) @_maker (call_suffix (value_arguments (value_argument (value_argument_label (_) @initializer))))) @owner
  (#match? @_maker "\\b[A-Z]\\w*$"))
