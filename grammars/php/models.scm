; Eloquent. A relation's declared type does not say which model it is to, but what it returns does.
((method_declaration body: (_) @_body) @definition (#match? @_body "^[^;]{0,200}this->(belongsTo|has(One|Many)|morph)") (#set! narrowed))
