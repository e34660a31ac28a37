"""Words for what a link does. Each is compared squeezed, so `log-out` is also `LogOut`."""

from __future__ import annotations

from sitegrove_loaders.words.folding import squeeze


def _words(text: str) -> frozenset[str]:
    return frozenset(map(squeeze, text.split()))


LOG_OUT = _words("""
    log-out log-off sign-out sign-off end-session déconnexion déconnecter ausloggen cerrar-sesión
    desconectar desconectarse terminar-sessão encerrar-sessão deslogar disconnetti uitloggen
    logga-ut logg-ut log-ud kirjaudu-ulos wyloguj wylogowanie odhlásit odhlásenie kijelentkezés
    deconectare çıkış-yap oturumu-kapat đăng-xuất log-keluar разлогиниться αποσύνδεση התנתק
    تسجيل-الخروج تسجيل-خروج 退出登录 登出 安全退出 ログアウト サインアウト 로그아웃 ออกจากระบบ
""")
# These mean "log out" to a member, and something else to others.
LEAVE = _words("""
    exit quit disconnect abmelden abmeldung afmelden quitter salir sair esci çıkış keluar odjava
    выход выйти вийти вихід изход vyhod خروج 退出 注销
""")
# Verbs that change something wherever they stand for a link's purpose.
CHANGE = _words("""
    delete remove destroy erase trash untrash purge unsubscribe unsub opt-out unfollow unlike
    dislike upvote downvote vote-up vote-down unwatch unpublish unapprove deactivate revoke
    mark-read mark-as-read mark-all-read mark-unread mark-spam mark-topics-read
    mark-forums-read mark-forum-read rollback revert undelete buy-now
    reorder supprimer effacer retirer désabonner désinscrire désinscription désabonnement
    löschen loeschen entfernen abbestellen austragen abmelden eliminar borrar quitar suprimir
    darse-de-baja desuscribir excluir apagar remover descadastrar elimina cancella rimuovi
    disiscriviti verwijder verwijderen uitschrijven radera ta-bort slett poista usuń wypisz
    smazat odstranit odebrat törlés șterge sil kaldır hapus xóa удалить отписаться видалити
    udalit διαγραφή حذف מחק 删除 刪除 移除 退订 取消关注 削除 配信停止 삭제 ลบ
    в-корзину в-кошик do-koszyka do-košíku kosárba in-den-warenkorb in-winkelwagen 立即购买
""")
# Verbs that are also the names of pages, so they need to be said of something.
HANDLE = _words("""
    add del rm edit vote like follow reply flag approve reject cancel clear empty toggle
    publish lock unlock ban unban enable disable activate submit send resend increase decrease
    thank bump duplicate bookmark favorite favourite pin subscribe
    new-reply new-thread new-topic ajouter ajout modifier éditer voter
    vider annuler répondre hinzufügen hinzufuegen bearbeiten abstimmen leeren antworten añadir
    agregar editar votar vaciar cancelar responder adicionar aggiungi modifica vota svuota
    rispondi toevoegen bewerken lägg-till lägg legg læg lisää dodaj edytuj głosuj přidat upravit
    adaugă ekle düzenle oy-ver tambah thêm добавить редактировать править голосовать ответить
    очистить додати dobavit προσθήκη أضف إضافة הוסף 加入 添加 编辑 編輯 投票 点赞 收藏 回复 清空
    追加 入れる 編集 返信 담기 추가 편집
""")
# Verbs that are as often nouns. They count only with further signs.
MAYBE = _words("""
    buy order watch mark report rate post quote save update change reset confirm accept
    move restore archive star spam block hide close join leave
    acheter commander signaler kaufen bestellen melden comprar acquista kopen kup купить 购买
    举报 購入 구매
""")
BASKETS = _words("""
    cart basket bag trolley wishlist watchlist compare comparison favorites favourites shopcart
    shopping-cart panier favoris warenkorb merkzettel merkliste wunschliste carrito cesta
    favoritos lista-de-deseos carrinho sacola carrello preferiti winkelwagen winkelmand varukorg
    handlekurv kurv ostoskori ostoskoriin koszyk koszyka košík košíku kosár coș sepet sepete
    keranjang giỏ-hàng корзина корзину корзины избранное сравнение кошик korzina καλάθι السلة
    购物车 購物車 カート お気に入り 장바구니
""")
# What a command may hold besides its verb: what it is said of, and the words between.
FILLERS = _words("""
    to 2 from my me this all do now ajax item items product products user account post posts
    comment comments topic thread forum forums message entry file record row page link list
    node task photo image address session member newsletter friend permanently wp yith wcwl
    se au du le ce mon compte article produit de la al el mi cuenta producto ao no dal nel
    aus dem den zum zur in konto artikel beitrag aan uit i się vào ke в из до στο إلى に を から へ
    する 到
""")
# Parameters whose value says what to do, in any of its words.
ORDER_PARAMETERS = _words("""
    action act do op cmd command task operation fuseaction veaction wc-ajax aktion accion acao
    azione actie akcja akce islem
""")
# These may as well hold the name of a page.
VERB_PARAMETERS = ORDER_PARAMETERS | _words("""
    mode func function method event route r controller dispatch main_page submit a ac c m mod sa
    ajax
""")
# With a verb beside them, these sign a command.
SIGNATURES = _words("hash key sig signature check checksum token")
# Parameters that guard an action against forgery, by the conventions of common platforms.
NONCES = _words("""
    sesskey form_key formhash sectok securitytoken logouthash my_post_key authenticity_token
    atl_token sesc _xfToken __RequestVerificationToken static_token form_token
""")
# A wiki's other views of a page.
WIKI_VIEWS = _words("history revisions diff info raw render credits backlink recent media index")
# Folders whose pages write about things, and so may be named for any verb.
WRITINGS = _words("""
    doc docs documentation manual manuals reference ref api apidocs man help faq support guide
    guides tutorial tutorials howto kb wiki glossary dictionary define blog news tag tags category
    commands functions aide hilfe ayuda ajuda aiuto pomoc
""")
