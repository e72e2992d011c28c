; Attributes and dotted paths that are named by strings.
((call function: (identifier) @_getter arguments: (argument_list . (_) @receiver . (string) @named)) (#eq? @_getter "getattr"))
((call function: (attribute attribute: (_) @_patcher) arguments: (argument_list . [(identifier) (attribute)] @receiver . (string) @named))
  (#any-of? @_patcher "object" "setattr" "spy"))
((call function: [(identifier) @_patcher (attribute attribute: (_) @_patcher)] arguments: (argument_list . (string) @named))
  (#any-of? @_patcher "patch" "import_string") (#match? @named "^.\\w+\\.\\w+.$") (#set! qualified))
((string_content) @named (#match? @named "^[a-z_]\\w*((\\.\\w+){2,9}|(\\.\\w+){0,9}:[A-Za-z_]\\w*)$") (#set! qualified))
