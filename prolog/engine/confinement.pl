:- module(confinement,
          [ confine/1
          ]).
:- use_module(library(sandbox)).
:- use_module(library(aggregate), []).
:- use_module(choices, []).
:- use_module(quantifiers, []).

/** <module> Lets through only the goals that SWI-Prolog's sandbox finds safe
*/

:- multifile
    sandbox:safe_primitive/1,
    sandbox:safe_meta_predicate/1.

sandbox:safe_primitive(choices:choose(_, _, _)).
sandbox:safe_primitive(choices:choose(_, _, _, _)).

sandbox:safe_meta_predicate(quantifiers:count/3).
sandbox:safe_meta_predicate(quantifiers:distinct_values/3).
sandbox:safe_meta_predicate(quantifiers:most/2).
sandbox:safe_meta_predicate(quantifiers:least/2).
sandbox:safe_meta_predicate(quantifiers:whether/2).
sandbox:safe_meta_predicate(quantifiers:presuppose/1).
sandbox:safe_meta_predicate(quantifiers:reachable/5).

%!  confine(+Goal) is det.
%
%   @throws unsafe(Culprit) unless the module-qualified Goal is safe.

confine(Goal) :-
    catch(safe_goal(Goal), error(Formal, Context), refuse(Formal, Context)).

refuse(permission_error(call, sandboxed, Culprit), _) :-
    !,
    strip_module(Culprit, _, Plain),
    functor(Plain, Name, Arity),
    throw(unsafe(Name/Arity)).
refuse(instantiation_error, _) :-
    !,
    throw(unsafe('a goal that is not known beforehand')).
refuse(existence_error(procedure, Goal), _) :-
    strip_module(Goal, _, Plain),
    Plain \= _/_,
    !,
    functor(Plain, Name, Arity),
    throw(error(existence_error(procedure, Name/Arity), _)).
refuse(Formal, Context) :-
    throw(error(Formal, Context)).
