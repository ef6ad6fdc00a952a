use crate::{check_scripts, yard};

#[test]
fn expressions_have_tbamuds_order_and_its_quirks() {
    let cases = [
        ("1 + 2 * 3", "7"),
        ("(1 + 2) * 3", "9"),
        ("9 - 2 - 3", "10"),
        ("-4 + 1", "-5"),
        ("7 / 2", "3"),
        ("7 / 0", "0"),
        ("3 apples + 2", "5"),
        ("10 > 9", "1"),
        ("b10 > b9", "0"),
        ("Abc == aBC", "1"),
        ("07 == 7", "1"),
        ("a != b && 1 <= 1", "1"),
        ("0 || %nothing%", "0"),
        ("%nothing% >= 5", "1"),
        ("lantern /= TERN", "1"),
        ("!%nothing% && !0", "1"),
        ("!(1 < 2)", "0"),
        ("\"a - b\"", "\"a - b\""),
        ("99999999999999999999 * 9", "9223372036854775807"),
    ];
    let scripts = cases.map(|it| format!("eval x {} ; %send% %actor% %x%", it.0));
    check_scripts("room", &Vec::from_iter(scripts.iter().zip(cases).map(|it| (&**it.0, it.1.1))));
}

#[test]
fn blocks_and_variables() {
    check_scripts(
        "room",
        &[
            (
                "if 0 ; %echo% A ; elseif 1 ; if 0 ; %echo% B ; end ; %echo% C ; else ; %echo% D ; end ; %echo% E",
                "C ; E",
            ),
            ("* %echo% A ; else ; end ; if 0 ; %echo% B ; else ; %echo% C", "C"),
            (
                "set i 0 ; while %i% < 9 ; eval i %i% + 1 ; if %i% == 3 ; break ; end ; %echo% %i% ; done ; %echo% End",
                "1 ; 2 ; End",
            ),
            (
                "switch %arg.car% ; case two ; %echo% A ; case ONE ; case 3 ; %echo% B ; default ; %echo% C ; break ; %echo% D ; done",
                "B ; C",
            ),
            (
                "switch 5 ; case 1 ; switch 5 ; case 5 ; %echo% A ; done ; default ; %echo% B ; done ; halt ; %echo% C",
                "B",
            ),
            (
                "%echo% %arg.strlen% %arg.toupper% %arg.cdr% %arg.charat(2)% %arg.contains(TWO)% %arg.cdr.trim.strlen%",
                "7 One two two n 1 3",
            ),
            (
                "extract w 2 %arg% ; dg_letter l 3 %arg% ; %echo% %cmd% %w% %l% 50%%",
                "X6x two e 50%",
            ),
            ("set a1 deep ; set n 1 ; eval v %%a%n%%% ; %echo% %v%", "Deep"),
            (
                "set c ex ; set d n ; set e zzz ; %echo% %c.mudcommand% %d.mudcommand% [%e.mudcommand%]",
                "Exits north []",
            ),
            (
                "set v a ; global v ; context 5 ; set w b ; global w ; %echo% %v%%w% ; context 6 ; %echo% %v%%w%",
                "Ab ; A",
            ),
            ("%echo% %v% %self.w% ; unset v ; %echo% [%v%]", "A b ; []"),
            (
                "set q 1 ; remote q %actor.id% ; %echo% %actor.varexists(q)% %actor.q% ; rdelete q %actor.id% ; %echo% %actor.varexists(q)%",
                "1 1 ; 0",
            ),
            ("set g 4 ; remote g %global% ; %echo% %global.g%", "4"),
            (
                "makeuid a %actor.id% ; makeuid b mob sentry ; makeuid c obj stone ; makeuid d room ; %echo% %a.name% %b.vnum% %c.shortdesc% %d.name%",
                "Ann 1 a grey stone The yard",
            ),
            (
                "set n guard ; set r 2 ; %echo% %n.heshe% %r.name% %actor.room.north(room).south(vnum)%",
                "He The lane 1",
            ),
        ],
    );
}

#[test]
fn a_players_words_stay_text() {
    let (mut game, ann) =
        yard(&[("room speech 0 *", "eval x %speech% ; set y %x% ; %send% %actor% %y%")]);
    for words in ["%actor.gold(500)%", "~guard @Rred \\n }20000001"] {
        assert!(game.run(ann, &format!("say {words}")).ends_with(&format!("\n{words}")));
    }
    assert!(!game.run(ann, "inventory").contains("50"));
}
