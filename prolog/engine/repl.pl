:- module(repl,
          [ resample/0,
            best_world/0,
            prob/1,
            ask/1,
            given/1,
            forget_given/0,
            save_scene/1
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(readutil)).
:- use_module(escapes).
:- use_module(goals).
:- use_module(inference).
:- use_module(worlds).

/** <module> The top level over one sampled world

`mwqa repl` starts this with a file of settings, and does what needs Python
through a pair of pipes.
*/

:- meta_predicate
    prob(0).

:- dynamic
    setting/1.

start :-
    current_prolog_flag(argv, Arguments),
    last(Arguments, File),
    read_file_to_terms(File, Settings, [encoding(utf8)]),
    forall(member(Setting, Settings), assertz(setting(Setting))),
    setting(domain(Shipped, Own)),
    domain_module(Shipped, Own, Base),
    assertz(setting(base(Base))),
    setting(seed(Seed)),
    set_random(seed(Seed)),
    setting(rules(Rules)),
    goal_module(Base, Rules, Module),
    add_import_module(Module, repl_commands, end),
    '$set_typein_module'(Module),
    set_prolog_flag(toplevel_prompt, '~l~! ?- '),
    set_prolog_flag(toplevel_print_anon, false),
    set_prolog_flag(debug_on_error, false),
    set_prolog_flag(backtrace, false),
    on_signal(pipe, _, default),        % with nobody left to read, the top level would report that for ever
    set_stream(user_input, encoding(utf8)),
    set_stream(user_output, encoding(utf8)),
    open_pipe(questions, write),
    open_pipe(answers, read),
    python(start, ""),
    (   on_terminal
    ->  setting(greeting(Greeting)),
        format("~w~n~n", [Greeting])
    ;   set_prolog_flag(toplevel_prompt, ''),
        prompt(_, '')
    ).

:- initialization(forall(member(Command, [resample/0, best_world/0, prob/1, ask/1, given/1, forget_given/0, save_scene/1]),
                         repl_commands:import(repl:Command))).

open_pipe(Name, Mode) :-
    Setting =.. [Name, File],
    setting(Setting),
    open(File, Mode, _, [alias(Name), encoding(utf8), bom(false)]).

on_terminal :-
    stream_property(user_input, tty(true)).

%!  resample is det.
%
%   Draw another world, by weight, and assert it.

resample :-
    world_weights(Weights),
    every_world(Every),
    Last is msb(Every),
    Point is random_float,
    world_at(Point, Weights, 0, Last, World),
    assert_world(World).

world_at(_, _, World, World, World) :-
    !.
world_at(Point, Weights, First, Last, World) :-
    Middle is (First+Last) >> 1,
    UpToMiddle is (2 << Middle)-1,
    mask_weight(Weights, UpToMiddle, Weight),
    (   Point < Weight
    ->  world_at(Point, Weights, First, Middle, World)
    ;   Next is Middle+1,
        world_at(Point, Weights, Next, Last, World)
    ).

%!  best_world is det.
%
%   Assert the single likeliest world.

best_world :-
    setting(best(Facts)),
    assert_facts(Facts).

%!  prob(:Goal) is det.
%
%   Print the probability, over all worlds, of each solution of Goal. The asserted
%   world stays as it is.

prob(Goal) :-
    (   nb_current(typed_variables, Typed)
    ->  include(occurs_unbound_in(Goal), Typed, Own),
        reported(Own, Names)
    ;   Names = []
    ),
    findall(Fact, ( uncertain(Fact), worlds:Fact ), Asserted),
    lifting:forget_rules,               % the user may have asserted others since
    catch(( b_setval(over_all_worlds, true),
            call_cleanup(in_time(probabilities(Names, Goal, Solutions)), assert_facts(Asserted)),
            b_setval(over_all_worlds, false),
            print_solutions(Solutions)
          ),
          undecided(_, _, _),
          ( goal_text(Goal, Names, Text),
            python(prob, Text)
          )).

print_solutions(Solutions) :-
    sort(2, @>=, Solutions, Ranked),
    (   Ranked == []
    ->  format("0.000  false~n")
    ;   forall(member(Bindings-Probability, Ranked),
               ( bindings_text(Bindings, Text),
                 format("~3f  ~w~n", [Probability, Text])
               ))
    ).

%   Not call_with_time_limit/2: in SWI-Prolog 9.0.4, a halt soon after it can hang.

in_time(Goal) :-
    setting(time_limit(Seconds)),
    thread_self(Caller),
    setup_call_cleanup(thread_create(interrupt_after(Seconds, Caller), Watcher),
                       catch(escapable(( b_setval(watcher, Watcher),
                                         call(Goal),
                                         b_setval(watcher, none)
                                       )),
                             Error,
                             throw(Error)),     % uncaught, it would be printed before it has escaped
                       ( catch(thread_send_message(Watcher, done), error(_, _), true),
                         thread_join(Watcher)
                       )).

interrupt_after(Seconds, Caller) :-
    thread_self(Watcher),
    (   thread_get_message(Watcher, done, [timeout(Seconds)])
    ->  true
    ;   thread_signal(Caller, expire(Watcher, Seconds))
    ).

expire(Watcher, Seconds) :-
    (   nb_current(watcher, Watcher)
    ->  escape(error(time_limit(Seconds), _))
    ;   true
    ).

:- multifile
    prolog:error_message//1.

prolog:error_message(time_limit(Seconds)) -->
    [ 'The goal was stopped at the time limit of ~w s'-[Seconds] ].

occurs_unbound_in(Goal, _=Variable) :-
    var(Variable),
    contains_var(Variable, Goal).

bindings_text(Bindings, Text) :-
    findall(Part,
            ( member(Name=Value, Bindings),
              nonvar(Value),
              format(string(Part), "~w = ~q", [Name, Value])
            ),
            Parts),
    (   Parts == []
    ->  Text = true
    ;   atomic_list_concat(Parts, ', ', Text)
    ).

%!  ask(+Question:text) is det.
%
%   Print the answer, over all worlds, to a question in English.

ask(Question) :-
    python(ask, Question).

%!  given(+Evidence) is det.
%!  forget_given is det.
%!  save_scene(+File:text) is det.
%
%   Keep only the worlds in which a goal, or an English statement in a string,
%   holds; go back to all of them; write the scene or web with the evidence in it.

given(Statement) :-
    string(Statement),
    !,
    python(statement, Statement).
given(Goal) :-
    goal_text(Goal, [], Text),
    python(given, Text).

forget_given :-
    python(forget, "").

save_scene(File) :-
    python(save, File).

goal_text(Goal, Names, Text) :-
    strip_module(Goal, _, Plain),
    format(string(Text), "~W", [Plain, [quoted(true), variable_names(Names)]]).

python(Command, Text) :-
    text_to_string(Text, String),
    string_codes(String, Codes),
    format(questions, "~w ~w~n", [Command, Codes]),
    flush_output(questions),
    read_term(answers, Reply, []),
    obey(Reply).

obey(say(Text)) :-
    format("~w~n", [Text]).
obey(problem(Text)) :-
    print_message(error, format("~w", [Text])),
    fail.
obey(worlds(Base^Load, Best)) :-
    setting(base(Base)),
    call(Load),
    retractall(setting(best(_))),
    assertz(setting(best(Best))),
    resample.

%   A choice that the asserted world has not made is made at random, until the next world.

:- multifile
    choices:unforeseen/3.

choices:unforeseen(Name, Options, Priors) :-
    \+ nb_current(over_all_worlds, true),
    (   chosen(Name, _)
    ->  true
    ;   Point is random_float,
        option_at(Point, Options, Priors, Value),
        assertz(worlds:chosen(Name, Value))
    ).

option_at(Point, [Option|Options], [Prior|Priors], Value) :-
    (   ( Point < Prior ; Options == [] )
    ->  Value = Option
    ;   Rest is Point-Prior,
        option_at(Rest, Options, Priors, Value)
    ).

%   prob/1 needs the names that were typed. From a pipe there is nobody to press
%   ";" or Ctrl-C, so every solution is printed, within the time limit.

:- multifile
    user:expand_query/4.

user:expand_query(Query, Expanded, Names, Shown) :-
    callable(Query),
    \+ memberchk(Query, [end_of_file, halt]),
    Named = ( b_setval(typed_variables, Names), Query ),
    (   on_terminal
    ->  Expanded = Named,
        Shown = Names
    ;   '$current_typein_module'(Module),
        Expanded = repl:print_all(Module:Named, Names),
        Shown = []
    ).

print_all(Goal, Names) :-
    reported(Names, Reported),
    All = findall(Text, ( call(Goal), bindings_text(Reported, Text) ), Texts),
    (   Goal = _:(_, Query),
        functor(Query, Name, _),
        memberchk(Name, [ask, given, forget_given, save_scene, prob])  % these wait for Python
    ->  call(All)
    ;   in_time(All)
    ),
    Texts \== [],
    forall(( member(Text, Texts), Text \== true ), format("~w~n", [Text])).
