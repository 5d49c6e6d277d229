//! The words that tell of secrets. Entries are separated by spaces, and a phrase is written as one word.
//! Case and accents do not count.

use super::names::Sense::{self, *};

/// "Password" in the languages of most of the web. Sites name their fields in their own.
pub(super) const PASSWORD: &str = "password pasword passwd passwrd pswd psswd passphrase passcode \
    passwort kennwort wachtwoord paswoord lösenord passord adgangskode kodeord lykilorð salasana salasõna \
    loesenord motdepasse contraseña contrasenia contrasenya senha palavrapasse paroladordine pasahitza \
    hasło haslo hasła heslo jelszó lozinka geslo slaptažodis şifre κωδικόςπρόσβασης συνθηματικό \
    parol пароль пароля парола лозинка סיסמה סיסמא كلمةالمرور كلمةمرور كلمةالسر رمزعبور گذرواژه पासवर्ड পাসওয়ার্ড \
    katasandi katalaluan mậtkhẩu nenosiri รหัสผ่าน mima 密码 密碼 口令 パスワード 暗証番号 비밀번호 패스워드";

/// What a name holds when it ends in one of the last words, after one of the middle ones. With no middle words,
/// anything may come before. The longest ending decides.
pub(super) const ENDINGS: &[(Sense, &str, &str)] = &[
    (Password, "", PASSWORD),
    (Password, "", "passwords pwd pw psw mdp"),
    (Password, "admin confirm current db ftp login mail my new old repeat root smtp temp user wifi", "pass"),
    (Password, "network wep wifi wlan wpa", "key"),
    (Password, "master recovery secret security seed", "phrase word words answer"),
    (Credential, "", "secret mnemonic ssn psk apikey"),
    (Credential, "access api auth client consumer encryption master private secret signing ssh", "key keys"),
    (Credential, "access api auth bearer id oauth refresh session", "token"),
    (Credential, "chave chiave clave clé ключ", "api"),
    (Credential, "api", "schlüssel sleutel ключ キー 키"),
    (Credential, "backup recovery", "code codes key"),
    (Credential, "code pkce", "verifier"),
    (Credential, "insurance security", "number"),
    (Secrets, "", "credential credentials creds secrets"),
    (Secrets, "access api auth refresh session", "tokens"),
    // These have innocent senses too: a coin, a boarding pass, a way to sign in, the Italian for "word".
    (Token, "", "token passkey auth authorization bearer jwt csrf xsrf parole"),
    (Pass, "", "pass clave parola sandi"),
    (Token, "change forgot hide reset show", "password"),
    (Token, "", "jeton токен 令牌 密钥 トークン 토큰 암호 phpsessid jsessionid"),
    (
        Token,
        "account activation admin app licence license product role service sess session subscription",
        "key",
    ),
    (Token, "auth login session", "cookie"),
    (Token, "ajax csrf wp", "nonce"),
    (Session, "", "session sess sid nonce tokens sitzung sesión sessão"),
    (Session, "sess session", "id identifier uuid"),
    (Session, "form", "key"),
    (Session, "", "invite invitation magic reset unlock unsubscribe verification"),
    (Session, "activation device invitation invite login magic oob", "code"),
    (Key, "", "key"),
    (Cookie, "", "cookie cookies"),
    (Code, "", "otp totp mfa 2fa tan 验证码 驗證碼 認証コード 確認コード 인증번호"),
    (
        Code,
        "2fa access auth authentication authenticator authorization factor login mfa onetime otp reset secret \
         signin sms totp unlock verification verify your",
        "code",
    ),
    (Code, "bestätigungs sicherheits verifizierungs", "code"),
    (Code, "codede códigode", "vérification verificación verificação sécurité seguridad segurança"),
    (Code, "код", "подтверждения"),
    (Pin, "", "pin"),
    (Pin, "pin", "number"),
    (PinCode, "pin", "code"),
    (CardNumber, "", "card cc pan 卡号 カード番号 카드번호"),
    (CardNumber, "card cc credit debit karten", "number num no nr nummer"),
    (CardCode, "", "cvc cvv cvn csc cvd ccv cryptogramme prüfnummer prüfziffer 安全码 セキュリティコード"),
    (CardCode, "card cvc cvv security", "code"),
    (CardCode, "card", "verification"),
    (Expiry, "card cc", "exp expiry expiration expires expdate expirydate expirationdate month year"),
    (Expiry, "exp", "month year"),
    (CardDetail, "", "exp expiry expiration expires month year"),
    (CardDetail, "exp expiration expiry valid", "date thru until"),
    (BareCode, "", "code cid kod コード"),
    (Account, "", "iban kontonummer 口座番号 银行账号 계좌번호"),
    (Account, "numéro numérode", "compte conta cuenta"),
    (Account, "account acct", "number num no"),
    (Account, "bank", "account"),
    (Signature, "", "hmac sig signature ticket"),
    (
        Innocent,
        "base buy cancel color continuation continue cursor design from max next page pagination paging payment \
         prev previous quote sell stop sync to",
        "token",
    ),
    (
        Innocent,
        "cache dedupe file foreign idempotency issue lookup object partition primary project public publishable \
         query row s3 site sort storage",
        "key",
    ),
    (Innocent, "area country coupon discount error exit postal product promo status zip", "code"),
    (Innocent, "boarding day gym rail season ski travel", "pass"),
    (Innocent, "address area delivery gpio map postal", "pin"),
    // What is said about a secret.
    (
        Innocent,
        "",
        "id ids at algorithm count email error file hint label length manager message name path pattern placeholder policy \
         regex rule rules status strength symbol type user username",
    ),
];

/// Last words that change nothing about what a name holds: `password_confirmation` is a password.
pub(super) const QUALIFIERS: &str = "again base check confirm confirmation current digits field hash header here \
    hex input new old plain plaintext raw repeat retype str string text value verify \
    actual actuel atual confirmar nova nueva nuova";

/// With one of these anywhere in its name, a random value is a session's.
pub(super) const SESSION: &str = "aspxauth auth crumb identity logged remember sess session";

/// What a name is run together with: `newpw`, `cardpin`.
pub(super) const PREFIXES: &str = "admin atm card confirm current db email login my new old sms user";
/// "Your" and "the", in the languages that put a noun before its adjectives.
pub(super) const POSSESSIVES: &str = "a la le su sua ton tu twoje votre ваш";

/// A phrase is about what comes before the first of these: "Email to send the password to".
pub(super) const PHRASE_ENDS: &str = "about and are as at because but by can for from if in is must never no not \
    of on sent should that to used we when where whether which whose will with without you \
    da de del des do du fur pour para per van voor";

/// A link with one of these in it lets its holder in.
pub(super) const LINK: &str = "activate activation auth confirm confirmation forgot hook hooks invitation invitations \
    invite invites join login magic otp recover recovery reset signin sso token unlock unsubscribe \
    verification verify webhook webhooks convite einladung invitacion invito";

/// Members that say who or what, beside a secret or inside a container of secrets.
pub(super) const PUBLIC_MEMBERS: &str = "address arn brand company cursor description domain expires format fingerprint \
    hash host kind method mint owner path prefix provider region required role scope scopes title uid url uuid \
    version";

/// Names that a secret has in one place, and innocent values in others.
pub(super) const VAGUE_NAMES: &str =
    "code data date exp expires expiry input key month number text value year";

/// Values that tell of a secret without being one, as in `password: "required"`.
pub(super) const STATUS_VALUES: &str = "changed disabled enabled expired false hidden incorrect invalid missing \
    n/a none null oauth2 ok optional pending redacted required sent string true undefined unset updated valid";

/// The names of long numbers that are no cards, as in `orderNumber`.
pub(super) const NUMBERED: &str = "amount balance barcode booking confirmation ean gtin id ids imei invoice isbn minor order reference \
    serial sku sscc ticket timestamp total tracking upc";

/// With one of these in its description, a field with a doubtful name holds a secret.
pub(super) const SAYS_SECRET: &str = "2fa apikey authenticator emailed mfa onetime otp sms texted totp twofactor \
    verificationcode";
/// With one of these, it does not.
pub(super) const SAYS_PUBLIC: &str = "address coin cursor delivery gpio mint pagination postal postcode symbol \
    ticker zip";

/// The other members of an object in which a `pincode` is India's postal code.
pub(super) const ADDRESS: &str = "address city country district locality state street";
/// Members that hold who signs in.
pub(super) const USER: &str = "benutzer login role user username user_name usuario utilisateur";
/// Objects whose members are named after fields and hold words about them.
pub(super) const WORDINGS: &str = "descriptions error errors hints labels messages placeholders validation";
