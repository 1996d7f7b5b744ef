"""Every language that a review may have, by its ISO 639 code. Query commands may import this."""

_NAMES = """
aa Afar, ab Abkhaz, af Afrikaans, ak Akan, am Amharic, ar Arabic, as Assamese, ay Aymara, az Azerbaijani, ba Bashkir,
be Belarusian, bg Bulgarian, bh Bihari, bi Bislama, bn Bengali, bo Tibetan, br Breton, bs Bosnian, ca Catalan,
ceb Cebuano, chr Cherokee, co Corsican, crs Seychellois Creole, cs Czech, cy Welsh, da Danish, de German, dv Dhivehi,
dz Dzongkha, el Greek, en English, eo Esperanto, es Spanish, et Estonian, eu Basque, fa Persian, fi Finnish, fj Fijian,
fo Faroese, fr French, fy Frisian, ga Irish, gd Scottish Gaelic, gl Galician, gn Guarani, gu Gujarati, gv Manx,
ha Hausa, haw Hawaiian, he Hebrew, hi Hindi, hmn Hmong, hr Croatian, ht Haitian Creole, hu Hungarian, hy Armenian,
ia Interlingua, id Indonesian, ie Interlingue, ig Igbo, ik Inupiaq, is Icelandic, it Italian, iu Inuktitut,
ja Japanese, jv Javanese, ka Georgian, kha Khasi, kk Kazakh, kl Greenlandic, km Khmer, kn Kannada, ko Korean,
ks Kashmiri, ku Kurdish, ky Kyrgyz, la Latin, lb Luxembourgish, lg Ganda, lif Limbu, ln Lingala, lo Lao, lt Lithuanian,
lv Latvian, mfe Mauritian Creole, mg Malagasy, mi Maori, mk Macedonian, ml Malayalam, mn Mongolian, mr Marathi,
ms Malay, mt Maltese, my Burmese, na Nauruan, nb Norwegian Bokmål, ne Nepali, nl Dutch, nn Norwegian Nynorsk,
no Norwegian, nr Southern Ndebele, nso Northern Sotho, ny Chichewa, oc Occitan, om Oromo, or Odia, pa Punjabi,
pl Polish, ps Pashto, pt Portuguese, qu Quechua, rm Romansh, rn Kirundi, ro Romanian, ru Russian, rw Kinyarwanda,
sa Sanskrit, sco Scots, sd Sindhi, sg Sango, si Sinhala, sk Slovak, sl Slovenian, sm Samoan, sn Shona, so Somali,
sq Albanian, sr Serbian, ss Swazi, st Sesotho, su Sundanese, sv Swedish, sw Swahili, syr Syriac, ta Tamil, te Telugu,
tg Tajik, th Thai, ti Tigrinya, tk Turkmen, tl Tagalog, tlh Klingon, tn Tswana, to Tongan, tr Turkish, ts Tsonga,
tt Tatar, ug Uyghur, uk Ukrainian, ur Urdu, uz Uzbek, ve Venda, vi Vietnamese, vo Volapük, war Waray, wo Wolof,
xh Xhosa, yi Yiddish, yo Yoruba, za Zhuang, zh Chinese, zu Zulu, zzp Pig Latin
"""
LANGUAGE_NAMES: dict[str, str] = dict(entry.strip().split(" ", 1) for entry in _NAMES.split(","))


def language_name(code: str) -> str:
    """A language's name in English, or the code itself if it has none."""
    return LANGUAGE_NAMES.get(code, code)
