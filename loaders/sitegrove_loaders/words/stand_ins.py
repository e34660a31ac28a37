"""What a page says when it stands in for the one that was asked for."""

from __future__ import annotations

import re
from collections import defaultdict
from urllib.parse import unquote

from sitegrove_loaders.records import Cause, Head
from sitegrove_loaders.urls import local_part
from sitegrove_loaders.words.folding import fold

# Characters of text. A stand-in has little of its own, but the template's may be among them.
LEAST_TEXT, MOST_TEXT = 20, 3000
FEW_LINKS = 6  # a page with no more is outside the site's template

_TITLE_PARTS = re.compile(r"\s[-/>~]+\s|::|[|_·•»«—–｜]|(?<=[^\x00-\x7f])-|-(?=[^\x00-\x7f])")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u9fff]")  # Thai, Korean, kana and Han


class Phrases:
    """Phrases between bars. They are looked for in text that `fold` has spelled."""

    def __init__(self, text: str) -> None:
        self._by_word: defaultdict[str, list[str]] = defaultdict(list)
        self._unspaced: list[str] = []
        for phrase in sorted(map(fold, text.split("|")), key=len, reverse=True):
            if _UNSPACED.search(phrase):
                self._unspaced.append(phrase)
            else:
                self._by_word[max(phrase.split(), key=len)].append(f" {phrase} ")

    def within(self, folded: str) -> list[str]:
        """The phrases that a text holds, longest first."""
        padded, keys = f" {folded} ", self._by_word.keys() & folded.split()
        found = [phrase for key in keys for phrase in self._by_word[key] if phrase in padded]
        if not folded.isascii():
            found += [phrase for phrase in self._unspaced if phrase in folded]
        return sorted(found, key=lambda phrase: (-len(phrase), phrase))

    def make_up(self, folded: str) -> bool:
        """Whether a text is such phrases, and else only apologies and the like."""
        found = self.within(folded)
        rest = f" {folded} "
        for phrase in found:
            rest = rest.replace(phrase, " ")
        return bool(found) and _FILLERS.issuperset(_UNSPACED_FILLERS.sub(" ", rest).split())


_FILLERS = frozenset(
    fold("""
    error http code oops ooops opps ups oups whoops uh oh no hmm sorry we were are is was has been
    it seems looks like the that this a an your you youre our page file url document site website
    web store shop product article content resource requested looking for but please currently
    temporarily now here on server to account member user customer required and or register
    erreur désolé la le cette ce est demandée en votre fehler die diese der wurde leider seite
    sich lo sentimos esta el página sitio solicitada erro desculpe o errore siamo spiacenti è
    questa il sito fout de deze fel sidan fejl siden feil virhe błąd strona chyba stránka hiba
    az oldal eroare hata üzgünüz sayfa maaf halaman kesalahan lỗi trang ошибка извините эта к
    сожалению страница сайт запрашиваемая на помилка сторінка σφάλμα η خطأ عذرا שגיאה 오류
    """).split()
)
_UNSPACED_FILLERS = re.compile(
    fold(
        "很抱歉 抱歉 对不起 對不起 错误 錯誤 提示 出错 您 你 所 要 访问 訪問 的"
        " 网站 網站 系统 正在 该"
        " 页面 頁面 请 請 用户 会员 會員 了 啦 エラー お探しの 指定された ページ ただいま 現在 です"
        " でした は が 죄송합니다 요청하신 페이지를"
    ).replace(" ", "|")
)

NOT_FOUND = Phrases("""
    404|not found|cannot be found|can't be found|could not be found|couldn't be found
    |can not be found|page does not exist|page doesn't exist|no such page|page no longer exists
    |can't find that page|can't find the page|can't find this page|couldn't find that page
    |couldn't find the page|could not find the page|cannot find the page|page missing
    |page is missing|looking for does not exist|looking for doesn't exist
    |introuvable|page non trouvée|page n'existe pas|page n'existe plus|page inexistante
    |nicht gefunden|nicht gefunden werden|seite existiert nicht|seite gibt es nicht
    |no encontrada|no encontrado|no se encontró la página|no se ha encontrado la página
    |no se encuentra la página|página no existe|não encontrada|não encontrado|página não existe
    |pagina non trovata|non trovato|pagina non esiste|pagina niet gevonden|niet gevonden
    |pagina bestaat niet|hittades inte|kunde inte hittas|ikke fundet|blev ikke fundet|ikke funnet
    |fant ikke siden|finnes ikke|sivua ei löytynyt|sivua ei löydy|nie znaleziono strony
    |nie została znaleziona|strona nie istnieje|nenalezena|nebyla nalezena|stránka neexistuje
    |sa nenašla|nem található|pagina nu a fost găsită|pagina nu există|stranica nije pronađena
    |sayfa bulunamadı|tidak ditemukan|tidak dijumpai|không tìm thấy trang|trang không tồn tại
    |не найдена|не найден|страница не существует|страницы не существует|нет такой страницы
    |не знайдено|не знайдена|не е намерена|σελίδα δεν βρέθηκε|الصفحة غير موجودة
    |لم يتم العثور على الصفحة|صفحه پیدا نشد|صفحه یافت نشد|הדף לא נמצא|העמוד לא נמצא
    |पृष्ठ नहीं मिला|पेज नहीं मिला|ไม่พบหน้า|页面不存在|页面未找到|页面没有找到|未找到页面
    |找不到页面
    |找不到网页|网页不存在|无法找到该页|文章不存在|内容不存在|頁面不存在|找不到頁面|找不到網頁
    |ページが見つかりません|ページは見つかりません|ページは存在しません
    |찾을 수 없습니다|찾을 수 없음
""")
BOT_CHECK = Phrases("""
    just a moment|one moment please|checking your browser|verifying your browser|browser check
    |checking if the site connection is secure|verify you are human|verify you are a human
    |verifying you are human|verify that you are human|confirm you are human|are you human
    |are you a human|are you a robot|not a robot|not a bot|making sure you're not a bot
    |human verification|bot verification|robot check|bot check|security check|captcha
    |attention required|pardon our interruption|unusual traffic|ddos protection|ddos guard
    |enable javascript and cookies to continue|request is being verified|request unsuccessful
    |access denied|access to this page has been denied|you have been blocked|request rejected
    |too many requests|rate limit exceeded|security checkpoint|403 forbidden
    |un instant|vérification de votre navigateur|pas un robot|vous êtes un humain|accès refusé
    |einen moment bitte|nur einen moment|browser wird überprüft|kein roboter|ein mensch sind
    |sicherheitsüberprüfung|zugriff verweigert|un momento|comprobando tu navegador
    |comprobando su navegador|no eres un robot|no soy un robot|eres humano|acceso denegado
    |um momento|verificando seu navegador|não é um robô|acesso negado|non sei un robot
    |ci siamo quasi|controllo del browser|accesso negato|even geduld|geen robot|toegang geweigerd
    |inte är en robot|nie jesteś robotem|nejste robot|bir dakika lütfen|robot olmadığınızı
    |bukan robot|проверка браузера|вы не робот|я не робот|один момент|доступ запрещен
    |доступ ограничен|ви не робот|لست روبوت|安全验证|人机验证|访问验证|请稍候|请完成验证
    |正在检查您的浏览器|访问过于频繁|安全驗證|しばらくお待ちください|ロボットではありません
    |잠시만 기다리십시오|로봇이 아닙니다
""")
MAINTENANCE = Phrases("""
    down for maintenance|under maintenance|undergoing maintenance|scheduled maintenance
    |closed for maintenance|unavailable for scheduled maintenance|maintenance mode|site maintenance
    |maintenance in progress|be back soon|be back shortly|be right back|we'll be back soon
    |we will be back soon|we'll be back shortly|we'll be right back|we will be back shortly
    |temporarily unavailable|service unavailable|503 service|site offline|site is offline
    |error establishing a database connection|database error|internal server error|bad gateway
    |account suspended|account has been suspended|bandwidth limit exceeded
    |en maintenance|maintenance en cours|temporairement indisponible|momentanément indisponible
    |wartungsarbeiten|wartungsmodus|vorübergehend nicht erreichbar|vorübergehend nicht verfügbar
    |wir sind bald zurück|wir sind gleich wieder da|en mantenimiento|modo mantenimiento
    |volvemos pronto|volveremos pronto|temporalmente no disponible|em manutenção|voltamos em breve
    |in manutenzione|torniamo presto|in onderhoud|onderhoudsmodus|tijdelijk niet beschikbaar
    |underhåll pågår|under vedligeholdelse|huoltokatko|przerwa techniczna|prace konserwacyjne
    |probíhá údržba|karbantartás alatt|în mentenanță|bakımda|bakım çalışması|bakım modu
    |dalam pemeliharaan|dalam perbaikan|đang bảo trì|технические работы|ведутся технические работы
    |на техническом обслуживании|временно недоступен|технічні роботи|υπό συντήρηση|تحت الصيانة
    |در دست تعمیر|בתחזוקה|ปิดปรับปรุง|维护中|系统维护|网站维护|維護中|系統維護|メンテナンス中|점검 중
""")
# The names of a sign-in page, in its title and in its address.
SIGN_IN = Phrases("""
    login|log in|logon|log on|signin|sign in|sso|single sign on|authentication required
    |connexion|se connecter|connectez-vous|identification|identifiez-vous|anmelden|anmeldung
    |einloggen|iniciar sesión|inicia sesión|inicio de sesión|acceder|ingresar|entrar
    |iniciar sessão|accedi|inloggen|aanmelden|logga in|log ind|logg inn|kirjaudu|kirjaudu sisään
    |zaloguj|zaloguj się|logowanie|přihlášení|přihlásit se|prihlásenie|bejelentkezés|autentificare
    |prijava|giriş yap|oturum aç|üye girişi|masuk|đăng nhập|вход|войти|авторизация|вхід|увійти
    |σύνδεση|تسجيل الدخول|ورود|התחברות|เข้าสู่ระบบ|登录|登陆|登入|ログイン|サインイン|로그인
""")
MEMBERS_ONLY = Phrases("""
    log in to view|login to view|sign in to view|logged in to view|log in to see|sign in to see
    |log in to continue|login to continue|sign in to continue|log in to access|sign in to access
    |logged in to access|log in to read|sign in to read|members only|password protected
    |réservé aux membres|réservée aux membres|réservé aux abonnés|protégé par un mot de passe
    |connecter pour accéder|nur für mitglieder|passwortgeschützt|müssen angemeldet sein
    |solo para miembros|protegido por contraseña|sesión para continuar|sesión para ver
    |protegido por senha|login para continuar|protetto da password|accedi per continuare
    |alleen voor leden|beveiligd met een wachtwoord|tylko dla zalogowanych|защищено паролем
    |только для зарегистрированных|необходимо авторизоваться|请先登录|登录后查看|登录后才能|密码保护
    |ログインが必要|ログインしてください|로그인이 필요
""")
# Addresses that are a visitor's own, and so hide nothing of the site when they are closed.
ACCOUNTS = Phrases("""
    account|accounts|myaccount|admin|administrator|dashboard|profile|profiles|user|users|u|ucp
    |memberlist|member php|usercp|posting|settings|preferences|checkout|cart|basket|orders|wishlist
    |messages|inbox|notifications|register|signup|auth|oauth|oauth2|customer|cgi bin|xmlrpc|wp json
    |compte|panier|commande|konto|kundenkonto|warenkorb|kasse|profil|cuenta|carrito|perfil|conta
    |carrinho|carrello|profilo|hesabim|akun|personal|cabinet|lk|mypage
""")
# Other names of a home page.
HOME = Phrases("""
    home|homepage|index|default|main|start|welcome|front|frontpage|top|portal|accueil|startseite
    |inicio|portada|principal|pagina iniziale|hem|hjem|forside|etusivu|strona główna|úvod|főoldal
    |acasă|anasayfa|ana sayfa|beranda|trang chủ|главная|glavnaya|головна|αρχική|الرئيسية|首页|首頁
    |主页|ホーム|トップ|홈
""")

PHRASES = {
    Cause.NOT_FOUND: NOT_FOUND,
    Cause.BOT_CHECK: BOT_CHECK,
    Cause.MAINTENANCE: MAINTENANCE,
    Cause.SIGN_IN: SIGN_IN,
}
_SIGN_IN_PATH = re.compile(r"log[io]n(?![a-z]{2})|signin(?!g)|/(?:oauth2?|auth(?:orize)?)\b", re.I)
_RETURN_ADDRESS = re.compile(r"=(?:/|%2F|https?(?::|%3A))[^&]*")


def names_of(head: Head) -> set[str]:
    """The parts of a page's title, and its headline, folded."""
    return set(map(fold, (*_TITLE_PARTS.split(head.title), head.h1 or ""))) - {""}


def names_sign_in(url: str) -> bool:
    """Whether an address is named like a sign-in page, leaving aside where it returns to.

    >>> [names_sign_in(f"http://a.example/{x}") for x in ("ucp.php?mode=login", "a?next=/login")]
    [True, False]
    """
    own = _RETURN_ADDRESS.sub("", local_part(url))
    return bool(_SIGN_IN_PATH.search(own) or SIGN_IN.within(fold(unquote(own))))


def is_visitors_own(url: str) -> bool:
    """Whether an address belongs to a visitor's account, and not to the site's content."""
    path = fold(unquote(local_part(url).partition("?")[0]))
    return names_sign_in(url) or bool(ACCOUNTS.within(path))
