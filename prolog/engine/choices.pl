:- module(choices,
          [ choose/3,
            choose/4,
            next_choice/4
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(escapes).
:- use_module(inference).
:- use_module(masks, []).
:- use_module(worlds).

/** <module> Choices, which make a program probabilistic

An _execution_ makes each choice that it meets once. It is known by its _path_:
the index of the option taken at each choice, in order. Beam search grows paths
with next_choice/4, and then loads its executions as worlds, in which choose/3
only looks up what was chosen.
*/

:- meta_predicate
    next_choice(0, +, +, -).

:- dynamic
    searched/0.                         % the worlds are the executions of the goal at hand

%!  unforeseen(+Name, +Options, +Priors) is semidet.
%
%   Hook: makes a choice that no world has made.

:- multifile
    unforeseen/3,
    lifting:certain/1.

lifting:certain(choices:decide(_, _, _)).

%!  choose(+Name, +Options:list, ?Value) is semidet.
%!  choose(+Name, +Options:list, +Weights:list(number), ?Value) is semidet.
%
%   Value is the one of Options that this execution takes for Name, a ground term.
%   Before any learning, options are as likely as their Weights, or all alike.

choose(Name, Options, Value) :-
    choose(Name, Options, alike, Value).

choose(Name, Options, Weights, Value) :-
    decide(Name, Options, Weights),
    chosen(Name, Value).

decide(Name, Options, Weights) :-
    must_be(ground, Name),
    (   ( searched ; possible(chosen(Name, _)) )
    ->  true
    ;   nb_current(path, Path),
        step_on(Path, Name, Options, Fact)
    ->  assume(Fact)
    ;   priors(Options, Weights, Priors),
        (   unforeseen(Name, Options, Priors)
        ->  true
        ;   escape(undecided(Name, Options, Priors))
        )
    ).

%   A step that is taken holds its fact in place of its index, since what is assumed in
%   one world of a goal that goes world by world ends with that world.

step_on(path(Steps, _), Name, _, chosen(Name, Value)) :-
    arg(_, Steps, chosen(Name, Value)).
step_on(Path, Name, Options, chosen(Name, Value)) :-
    Path = path(Steps, Taken),
    Next is Taken+1,
    arg(Next, Steps, Index),
    nth0(Index, Options, Value),
    nb_setarg(Next, Steps, chosen(Name, Value)),
    nb_setarg(2, Path, Next).

priors(Options, Weights, Priors) :-
    must_be(list(ground), Options),
    (   Weights == alike
    ->  findall(1, member(_, Options), Numbers)
    ;   must_be(list(between(0.0, inf)), Weights),
        Numbers = Weights
    ),
    sum_list(Numbers, Total),
    (   Total > 0,
        same_length(Options, Numbers)
    ->  findall(Prior, ( member(Number, Numbers), Prior is float(Number)/Total ), Priors)
    ;   domain_error('at least one option, and a weight for each', Options-Weights)
    ).

%!  next_choice(:Goal, +Method, +Path:list, -Next) is det.
%
%   Run Goal for all its solutions along Path. Next is `solved` or `failed` if the
%   path sufficed, and otherwise choice(Name, Offers). Each offer is
%   offer(Value, Prior, Features), with the Feature-Amount pairs of the program's
%   feature(Name, Value, Feature, Amount), which sees the choices so far in chosen/2.

next_choice(Module:Goal, Method, Path, Next) :-
    compound_name_arguments(Steps, steps, Path),
    setup_call_cleanup(
        nb_setval(path, path(Steps, 0)),
        catch(escapable(( solution_masks(Method, [], Module:Goal, [_])
                        ->  Next = solved
                        ;   Next = failed
                        )),
              undecided(Name, Options, Priors),
              ( nb_getval(path, path(Taken, _)),
                forall(( arg(_, Taken, Fact), Fact = chosen(_, _), \+ possible(Fact) ), assume(Fact)),
                maplist(offer(Module, Name), Options, Priors, Offers),
                Next = choice(Name, Offers)
              )),
        ( nb_delete(path),
          forget_assumptions,
          masks:forget
        )).

offer(Module, Name, Value, Prior, offer(Value, Prior, Features)) :-
    (   predicate_property(Module:feature(_, _, _, _), defined)
    ->  findall(Feature-Amount,
                ( Module:feature(Name, Value, Feature, Expression),
                  Amount is float(Expression)
                ),
                Features)
    ;   Features = []
    ).
