:- module(errors,
          [ error_text/2
          ]).

/** <module> Errors in words
*/

%!  error_text(+Error, -Text:string) is det.
%
%   Error in one line, without Prolog's context.

error_text(error(existence_error(procedure, Indicator), _), Text) :-
    !,
    strip_module(Indicator, _, Plain),
    format(string(Text), "there is no predicate ~q", [Plain]).
error_text(error(permission_error(_, Kind, Predicate), _), Text) :-
    memberchk(Kind, [static_procedure, private_procedure]),
    !,
    strip_module(Predicate, _, Indicator),
    format(string(Text), "it cannot change ~q, which is not dynamic", [Indicator]).
error_text(error(resource_error(_), _), "it ran out of memory; does it recurse without end?") :-
    !.
error_text(timeout(Seconds), Text) :-
    !,
    (   Seconds =:= round(Seconds)
    ->  Shown is round(Seconds)
    ;   Shown = Seconds
    ),
    format(string(Text), "it was stopped at the time limit of ~w s", [Shown]).
error_text(recursing(Error, Indicator), Text) :-
    !,
    error_text(Error, Cause),
    split_string(Cause, ";", "", [Start|_]),
    format(string(Text),
           "~w. ~q calls itself: if it goes round a cycle or is left-recursive, table it with `:- table ~q.`",
           [Start, Indicator, Indicator]).
error_text(error(Formal, _), Text) :-
    !,
    message_to_string(error(Formal, _), Lines),
    normalize_space(string(Text), Lines).
error_text(undecided(Name, _, _), Text) :-
    !,
    format(string(Text), "it makes the choice ~q, which only query() and ask() about one situation can follow", [Name]).
error_text(unsafe(Culprit), Text) :-
    !,
    format(string(Text), "the sandbox does not allow ~w", [Culprit]).
error_text(bad_rules(Text), Text) :-
    !.
error_text(Ball, Text) :-
    format(string(Text), "it threw ~q", [Ball]).
