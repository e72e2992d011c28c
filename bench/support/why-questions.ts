// Model-written from the diffs of randomly drawn small commits that have a body, without reading their messages.
export interface WhyQuestion {
  repository: string;
  commit: string;
  path: string;
  /** The definition that the question is about. */
  name: string;
  question: string;
  /** What someone would give to `git log --grep`. */
  keyword: string;
}

export const WHY_QUESTIONS: WhyQuestion[] = `
  flask cf3089a8f82d src/flask/cli.py find_best_app create_app | why are the app factory names in a tuple and not a set?
  flask 8efea0ccbbf0 src/flask/app.py Flask.__init__ weakref | why does the static route hold only a weak reference to the app?
  libuv 66160d6973b4 src/win/util.c uv_os_uname WOW64 | why does uv_os_uname open the 64-bit view of the registry?
  libuv 39ee4121a1e9 src/unix/stream.c uv__stream_try_select EINTR | why is kevent called in a loop when probing a stream?
  libuv 1df46fe47869 src/unix/tty.c uv_tty_reset_mode errno | why does uv_tty_reset_mode save and restore errno?
  libuv 5243d19134b9 src/inet.c uv_inet_pton inet_pton | why does uv_inet_pton call the IPv6 parser in two branches?
  libuv a389393ffa73 src/unix/linux.c uv__use_io_uring io_uring | why is io_uring turned off on 32-bit ARM?
  libuv 20f23518868d src/win/signal.c uv__signal_start SIGWINCH | why is there no special case for SIGWINCH when checking signal numbers on Windows?
  libuv b36d4ff9301b src/unix/stream.c uv_stream_set_blocking set_blocking | why can a stream be made blocking on Unix?
  django e042024b28fc django/utils/functional.py lazy __format__ | why do lazy proxies define their own formatting method?
  django 480492fe70b0 django/utils/autoreload.py StatReloader.tick mtime | why does StatReloader record the modification time on every pass?
  django d35ce682e31e django/db/models/query.py QuerySet.bulk_update bulk_update | why does bulk_update mark the queryset as being for writing?
  django 40f0aa988571 django/forms/models.py ModelChoiceField._set_queryset ModelChoiceField | why does ModelChoiceField copy its queryset when it is assigned?
  django 55022f75c1e7 django/utils/safestring.py SafeString __slots__ | why does SafeString declare empty slots?
  django 3ee0834a4652 django/contrib/auth/backends.py ModelBackend.authenticate ModelBackend | why does login return early when the username or password is missing?
  django 2cf76f2d5d1a django/db/models/sql/query.py Query._get_only_select_mask select.mask | why are reverse relations treated differently in the select mask for only()?
  django 89fc144dedc7 django/template/backends/django.py get_package_libraries InvalidTemplateLibrary | why is the import error chained when a template library fails to load?
  django dbcd7b064e72 django/db/models/enums.py Choices Choices | why does converting a choices enum member to a string give its value?
  django 95b7d01d3856 django/http/response.py HttpResponseBase.__init__ Content-Type | why does a response look for the Content-Type header only once?
  django 04ac9b45a344 django/template/base.py Parser.__init__ token | why does the template parser keep its tokens in reverse order?
`
  .trim()
  .split(/\s*\n\s*/)
  .map((line) => {
    const [facts = '', question = ''] = line.split(' | ');
    const [repository = '', commit = '', path = '', name = '', keyword = ''] = facts.split(' ');
    return { repository, commit, path, name, question, keyword };
  });
