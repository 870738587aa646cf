:- module(escapes,
          [ escape/1,
            escapable/1,
            within/2
          ]).
:- use_module(library(time)).

/** <module> Exceptions that the user's catch/3 cannot keep, such as the time limit
*/

:- meta_predicate
    escapable(0),
    within(+, 0).

%!  escape(+Ball) is det.
%!  escapable(:Goal) is semidet.
%
%   Throw Ball, and again at each call after that, until it has left the innermost
%   escapable/1. Outside any, just throw it.

escape(Ball) :-
    (   nb_current(escapable, true)
    ->  nb_setval(escaping, ball(Ball)),
        rethrow
    ;   throw(Ball)
    ).

rethrow :-
    (   nb_current(escaping, ball(Ball))
    ->  thread_self(Me),
        thread_signal(Me, rethrow),
        throw(Ball)
    ;   true
    ).

escapable(Goal) :-
    (   nb_current(escapable, Outer)
    ->  true
    ;   Outer = false
    ),
    setup_call_cleanup(b_setval(escapable, true),
                       ( once(Goal),
                         b_setval(escapable, Outer)
                       ),
                       nb_setval(escaping, none)).

%!  within(+Seconds, :Goal) is semidet.
%
%   @throws timeout(Seconds) if Goal runs for longer.

within(Seconds, Goal) :-
    setup_call_cleanup(alarm(Seconds, escape(timeout(Seconds)), Alarm),
                       escapable(Goal),
                       remove_alarm(Alarm)).
